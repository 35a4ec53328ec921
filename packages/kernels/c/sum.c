// Sums. Long ones are added up in blocks, which keeps their rounding error small.
#include "blocks.h"
#include "call.h"

enum { SUM_BLOCK = 64, SUM_STRIP = 256 };

INLINE float sum_run(const float *x, Size count, int squared) {
  double total = 0;
  for (Size first = 0; first < count; first += SUM_BLOCK * LANES) {
    Vec sum = splat(0);
    for (Size i = first, end = least(count, first + SUM_BLOCK * LANES); i < end; i += LANES) {
      const Vec term = load(x + i, count - i);
      sum += squared ? term * term : term;
    }
    total += sum_lanes(sum);
  }
  return (float)total;
}

static void sum_columns(float *out, const float *x, Size rows, Size stride, Size columns) {
  fill(out, columns, 0);
  for (Size first = 0; first < rows; first += SUM_BLOCK) {
    for (Size i = 0, left = columns; left > 0; i += LANES, left -= LANES) {
      Vec sum = splat(0);
      for (Size row = first, end = least(rows, first + SUM_BLOCK); row < end; row++) {
        sum += load(x + row * stride + i, left);
      }
      store(out + i, left, load(out + i, left) + sum);
    }
  }
}

// [outer, count, inner] to [outer, inner].
KERNEL(sum) {
  float *out = next_buffer(call);
  const float *x = next_buffer(call);
  const Size outer = next_size(call), count = next_size(call), inner = next_size(call);
  const int by_outer = outer >= call->parts;
  const Range slabs = by_outer ? share(call, outer, 1) : (Range){0, outer};
  const Range columns = by_outer ? (Range){0, inner} : share(call, inner, LANES);
  for (Size slab = slabs.begin; slab < slabs.end; slab++) {
    for (Size i = columns.begin; i < columns.end; i += SUM_STRIP) {
      const float *from = x + slab * count * inner + i;
      if (inner == 1) out[slab] = sum_run(from, count, 0);
      else sum_columns(out + slab * inner + i, from, count, inner, least(columns.end - i, SUM_STRIP));
    }
  }
}

// total += sum of x².
KERNEL(add_squares) {
  float *total = next_buffer(call);
  const float *x = next_buffer(call);
  if (call->part == 0) *total += sum_run(x, next_size(call), 1);
}
