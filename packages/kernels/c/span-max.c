// The maximum of each channel over runs of steps.
#include "blocks.h"
#include "call.h"

// Lets one step compete. A winner of -1 means that there is none yet. Of equals, the earlier step wins.
INLINE void compete(float *best, float *winners, const float *x, Size step, Size dim) {
  for (Size i = 0, left = dim; left > 0; i += LANES, left -= LANES) {
    const Vec held = load(best + i, left), holder = load(winners + i, left), rival = load(x + i, left);
    const Flags wins = (holder < 0.0f) | (rival > held) | (rival != rival) | ((rival == held) & (holder > (float)step));
    store(best + i, left, choose(wins, rival, held));
    store(winners + i, left, choose(wins, splat((float)step), holder));
  }
}

// A span that holds the one visited before it starts from that one's result, so a running maximum takes linear time.
KERNEL(span_max) {
  float *out = next_buffer(call), *winners = next_buffer(call);
  const float *x = next_buffer(call), *mask = next_buffer(call);
  const int32_t *edges = next_buffer(call); // Each span's first step, and the step after its last.
  const Range batch = share(call, next_size(call), 1);
  const Size steps = next_size(call), dim = next_size(call), spans = next_size(call), backward = next_size(call);
  for (Size b = batch.begin; b < batch.end; b++) {
    for (Size turn = 0; turn < spans; turn++) {
      const Size span = backward ? spans - 1 - turn : turn, before = backward ? span + 1 : span - 1;
      const Size begin = edges[2 * span], end = edges[2 * span + 1], at = (b * spans + span) * dim;
      Range done = {end, end};
      if (turn > 0 && edges[2 * before] >= begin && edges[2 * before + 1] <= end) {
        done = (Range){edges[2 * before], edges[2 * before + 1]};
        copy_run(out + at, out + (b * spans + before) * dim, dim);
        copy_run(winners + at, winners + (b * spans + before) * dim, dim);
      } else fill(out + at, dim, 0), fill(winners + at, dim, -1);
      const Range sides[] = {{begin, done.begin}, {done.end, end}};
      for (int side = 0; side < 2; side++) {
        for (Size step = sides[side].begin; step < sides[side].end; step++) {
          if (!mask || mask[b * steps + step]) compete(out + at, winners + at, x + (b * steps + step) * dim, step, dim);
        }
      }
    }
  }
}

KERNEL(span_max_gradient) {
  float *dx = next_buffer(call);
  const float *dy = next_buffer(call), *winners = next_buffer(call);
  const Range batch = share(call, next_size(call), 1);
  const Size steps = next_size(call), dim = next_size(call), spans = next_size(call);
  for (Size b = batch.begin; b < batch.end; b++) {
    float *sums = dx + b * steps * dim;
    fill(sums, steps * dim, 0);
    for (Size at = b * spans * dim; at < (b + 1) * spans * dim; at += dim) {
      for (Size i = 0; i < dim; i++) {
        const float winner = winners[at + i];
        if (winner >= 0 && winner < (float)steps) sums[(Size)winner * dim + i] += dy[at + i];
      }
    }
  }
}
