// The empirical characteristic function of each column. The knots are evenly spaced, so a sample needs one sine and
// one cosine, and every further knot is a rotation of the one before.
#include "call.h"
#include "functions.h"

INLINE Phase rotated(Phase a, Phase by) {
  return (Phase){a.cosine * by.cosine - a.sine * by.sine, a.sine * by.cosine + a.cosine * by.sine};
}

// `out` is [2, knots, columns].
KERNEL(characteristic) {
  float *out = next_buffer(call);
  const float *x = next_buffer(call);
  const Size rows = next_size(call), columns = next_size(call), knots = next_size(call);
  const float spacing = next_float(call);
  const Range mine = share(call, columns, LANES);
  Phase *sums = (Phase *)scratch(call, (int64_t)knots * 2 * LANES);
  if (!sums) return;
  for (Size column = mine.begin, left; (left = mine.end - column) > 0; column += LANES) {
    for (Size k = 0; k < knots; k++) sums[k] = (Phase){splat(0), splat(0)};
    for (Size row = 0; row < rows; row++) {
      const Phase turn = phase_of(load(x + row * columns + column, left) * spacing);
      Phase phase = {splat(1), splat(0)};
      for (Size k = 0; k < knots; k++, phase = rotated(phase, turn)) {
        sums[k].cosine += phase.cosine, sums[k].sine += phase.sine;
      }
    }
    for (Size k = 0; k < knots; k++) {
      store(out + k * columns + column, left, sums[k].cosine / (float)rows);
      store(out + (knots + k) * columns + column, left, sums[k].sine / (float)rows);
    }
  }
}

KERNEL(characteristic_gradient) {
  float *dx = next_buffer(call);
  const float *dy = next_buffer(call), *x = next_buffer(call);
  const Size rows = next_size(call), columns = next_size(call), knots = next_size(call);
  const float spacing = next_float(call);
  const Range mine = share(call, rows, 1);
  for (Size row = mine.begin; row < mine.end; row++) {
    for (Size column = 0, left; (left = columns - column) > 0; column += LANES) {
      const Phase turn = phase_of(load(x + row * columns + column, left) * spacing);
      Phase phase = turn;
      Vec sum = splat(0);
      for (Size k = 1; k < knots; k++, phase = rotated(phase, turn)) {
        const Vec d_cosine = load(dy + k * columns + column, left);
        const Vec d_sine = load(dy + (knots + k) * columns + column, left);
        sum += (d_sine * phase.cosine - d_cosine * phase.sine) * (float)k;
      }
      store(dx + row * columns + column, left, sum * (spacing / (float)rows));
    }
  }
}
