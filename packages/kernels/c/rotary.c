// Rotary positions: in each head, channel i and channel i + half rotate as one point in a plane.
#include "call.h"
#include "vector.h"

// `table` is [rows, 2, half]: each row's cosines, then its sines. A direction of -1 turns back, which is the gradient.
KERNEL(rotary) {
  float *out = next_buffer(call);
  const float *x = next_buffer(call), *table = next_buffer(call);
  const Range rows = share(call, next_size(call), 1);
  const Size heads = next_size(call), half = next_size(call);
  const float direction = next_float(call);
  for (Size head = rows.begin * heads; head < rows.end * heads; head++) {
    const float *cos_sin = table + head / heads * 2 * half;
    for (Size i = 0, at = head * 2 * half, left = half; left > 0; i += LANES, at += LANES, left -= LANES) {
      const Vec cosine = load(cos_sin + i, left), sine = load(cos_sin + half + i, left) * direction;
      const Vec first = load(x + at, left), second = load(x + at + half, left);
      store(out + at, left, first * cosine - second * sine);
      store(out + at + half, left, second * cosine + first * sine);
    }
  }
}
