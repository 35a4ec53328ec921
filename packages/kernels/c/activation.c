#include "activation.h"
#include "call.h"

enum { RELU, GELU, SIGMOID, SILU, TANH };

#define APPLY(function)                                                                                                \
  if (dy) {                                                                                                            \
    for (Size i = mine.begin, left; (left = mine.end - i) > 0; i += LANES)                                             \
      store(out + i, left, load(dy + i, left) * function(load(x + i, left)).slope);                                    \
  } else {                                                                                                             \
    for (Size i = mine.begin, left; (left = mine.end - i) > 0; i += LANES)                                             \
      store(out + i, left, function(load(x + i, left)).value);                                                         \
  }

// out = f(x), or dy * f'(x) if there is a dy.
KERNEL(activation) {
  float *out = next_buffer(call);
  const float *x = next_buffer(call), *dy = next_buffer(call);
  const Range mine = share(call, next_size(call), LANES);
  switch (next_size(call)) {
  case RELU: APPLY(relu_of) break;
  case GELU: APPLY(gelu_of) break;
  case SIGMOID: APPLY(sigmoid_of) break;
  case SILU: APPLY(silu_of) break;
  case TANH: APPLY(tanh_of) break;
  }
}
