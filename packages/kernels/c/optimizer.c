#include "call.h"
#include "vector.h"

// `moments` holds the running means of the gradient, then those of its square.
KERNEL(adamw) {
  float *new_weight = next_buffer(call), *new_moments = next_buffer(call);
  const float *weight = next_buffer(call), *gradient = next_buffer(call), *moments = next_buffer(call);
  const Size count = next_size(call);
  const double beta1 = next_double(call), beta2 = next_double(call);
  const float epsilon = next_float(call), gradient_scale = next_float(call), shrink = next_float(call);
  const float corrected_rate = next_float(call), square_correction = next_float(call);
  const Range mine = share(call, count, LANES);
  for (Size i = mine.begin, left; (left = mine.end - i) > 0; i += LANES) {
    const Vec scaled = load(gradient + i, left) * gradient_scale;
    const Vec mean = load(moments + i, left) * (float)beta1 + scaled * (float)(1 - beta1);
    const Vec square = load(moments + count + i, left) * (float)beta2 + scaled * scaled * (float)(1 - beta2);
    const Vec change = corrected_rate * mean / (square_root(square * square_correction) + epsilon);
    store(new_weight + i, left, load(weight + i, left) * shrink - change);
    store(new_moments + i, left, mean);
    store(new_moments + count + i, left, square);
  }
}
