// Depthwise convolution over time with 'same' padding. Masked steps of x count as zeros.
#include "blocks.h"
#include "call.h"

typedef struct {
  Size batch, steps, dim, taps, dilation;
} Convolution;

INLINE Convolution next_convolution(Call *call) {
  const Size batch = next_size(call), steps = next_size(call), dim = next_size(call), taps = next_size(call);
  return (Convolution){batch, steps, dim, taps, next_size(call)};
}

// Output step t reads input step t + tap_offset.
INLINE Size tap_offset(Convolution c, Size tap) { return tap * c.dilation - (c.taps - 1) * c.dilation / 2; }

// Going backward, x is the upstream gradient and out is the gradient of the input.
KERNEL(depthwise) {
  float *out = next_buffer(call);
  const float *x = next_buffer(call), *weight = next_buffer(call), *bias = next_buffer(call), *mask = next_buffer(call);
  const Convolution c = next_convolution(call);
  const Size backward = next_size(call);
  float *by_tap = scratch(call, (int64_t)c.taps * c.dim);
  if (!by_tap) return;
  transpose(by_tap, c.dim, weight, c.taps, c.dim, c.taps);

  const Range rows = share(call, c.batch * c.steps, 1);
  for (Size row = rows.begin; row < rows.end; row++) {
    float *sums = out + row * c.dim;
    bias ? copy_run(sums, bias, c.dim) : fill(sums, c.dim, 0);
    for (Size tap = 0, step = row % c.steps; tap < c.taps; tap++) {
      const Size offset = backward ? -tap_offset(c, tap) : tap_offset(c, tap);
      if (step + offset < 0 || step + offset >= c.steps || (mask && !mask[backward ? row : row + offset])) continue;
      const float *seen = x + (row + offset) * c.dim, *factors = by_tap + tap * c.dim;
      for (Size i = 0, left = c.dim; left > 0; i += LANES, left -= LANES) {
        store(sums + i, left, load(sums + i, left) + load(seen + i, left) * load(factors + i, left));
      }
    }
  }
}

// Each batch row's share of the weight's gradient: [batch, dim, taps].
KERNEL(depthwise_weight_gradient) {
  float *shares = next_buffer(call);
  const float *dy = next_buffer(call), *x = next_buffer(call), *mask = next_buffer(call);
  const Convolution c = next_convolution(call);
  float *by_tap = scratch(call, (int64_t)c.taps * c.dim);
  if (!by_tap) return;

  const Range batch = share(call, c.batch, 1);
  for (Size b = batch.begin; b < batch.end; b++) {
    fill(by_tap, c.taps * c.dim, 0);
    for (Size step = 0, row = b * c.steps; step < c.steps; step++, row++) {
      for (Size tap = 0; tap < c.taps; tap++) {
        const Size offset = tap_offset(c, tap);
        if (step + offset < 0 || step + offset >= c.steps || (mask && !mask[row + offset])) continue;
        const float *seen = x + (row + offset) * c.dim, *upstream = dy + row * c.dim;
        float *sums = by_tap + tap * c.dim;
        for (Size i = 0, left = c.dim; left > 0; i += LANES, left -= LANES) {
          store(sums + i, left, load(sums + i, left) + load(seen + i, left) * load(upstream + i, left));
        }
      }
    }
    transpose(shares + b * c.dim * c.taps, c.taps, by_tap, c.dim, c.taps, c.dim);
  }
}
