#include "dropout.h"

// out = residual + dropout(x). Without the residual it is its own gradient.
KERNEL(dropout) {
  float *out = next_buffer(call);
  const float *x = next_buffer(call), *residual = next_buffer(call);
  const Range mine = share(call, next_size(call), LANES);
  const Draw draw = next_draw(call);
  for (Size begin = mine.begin, end; begin < mine.end; begin = end) {
    const uint64_t run_end = (begin / draw.run + 1) * draw.run;
    end = run_end < (uint64_t)mine.end ? (Size)run_end : mine.end;
    const Bits counters = (Bits)lane_numbers() + counter_of(draw, begin);
    for (Size i = begin; i < end; i += LANES) {
      const Size left = end - i;
      const Vec kept = load(x + i, left) * dropout_factors(draw, counters + (uint32_t)(i - begin));
      store(out + i, left, residual ? load(residual + i, left) + kept : kept);
    }
  }
}
