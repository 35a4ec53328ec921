#include "dropout.h"

// out = residual + dropout(x). Without the residual it is its own gradient.
KERNEL(dropout) {
  float *out = next_buffer(call);
  const float *x = next_buffer(call), *residual = next_buffer(call);
  const Range mine = share(call, next_size(call), LANES);
  const Draw draw = next_draw(call);
  for (Size i = mine.begin; i < mine.end; i += LANES) {
    const Size left = mine.end - i;
    const Vec kept = load(x + i, left) * dropout_factors(draw, (Bits)lane_numbers() + (uint32_t)i);
    store(out + i, left, residual ? load(residual + i, left) + kept : kept);
  }
}
