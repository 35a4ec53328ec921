// Moving runs and rectangles of floats.
#pragma once
#include "vector.h"

INLINE void fill(float *to, Size count, float value) {
  for (Size i = 0; i < count; i += LANES) store(to + i, count - i, splat(value));
}

INLINE void copy_run(float *to, const float *from, Size count) {
  for (Size i = 0; i < count; i += LANES) store(to + i, count - i, load(from + i, count - i));
}

// Copies `count` floats and follows them with zeros up to `padded`, a multiple of LANES.
INLINE void copy_padded(float *to, Size padded, const float *from, Size count) {
  for (Size i = 0; i < padded; i += LANES) store_all(to + i, i < count ? load(from + i, count - i) : splat(0));
}

// Four columns of `quads * 4` rows, at most LANES. Each group of four lanes holds its own 4 x 4 block.
INLINE void transpose_strip(float *to, Size to_stride, const float *from, Size from_stride, int quads) {
  Vec rows[4];
  UNROLL for (int r = 0; r < 4; r++) rows[r] = load_quads(from + r * from_stride, 4 * from_stride, quads);
  const Vec low02 = weave_low(rows[0], rows[2]), high02 = weave_high(rows[0], rows[2]);
  const Vec low13 = weave_low(rows[1], rows[3]), high13 = weave_high(rows[1], rows[3]);
  store(to, 4 * quads, weave_low(low02, low13));
  store(to + to_stride, 4 * quads, weave_high(low02, low13));
  store(to + 2 * to_stride, 4 * quads, weave_low(high02, high13));
  store(to + 3 * to_stride, 4 * quads, weave_high(high02, high13));
}

// to[column][row] = from[row][column].
static void transpose(float *to, Size to_stride, const float *from, Size from_stride, Size rows, Size columns) {
  const Size quad_rows = rows / 4 * 4, quad_columns = columns / 4 * 4;
  for (Size r = 0; r < quad_rows; r += LANES) {
    const int quads = (int)least(quad_rows - r, LANES) / 4;
    for (Size c = 0; c < quad_columns; c += 4) {
      float *corner = to + c * to_stride + r;
      const float *source = from + r * from_stride + c;
      if (quads == LANES / 4) transpose_strip(corner, to_stride, source, from_stride, LANES / 4); // With no branches.
      else transpose_strip(corner, to_stride, source, from_stride, quads);
    }
  }
  for (Size r = quad_columns == columns ? quad_rows : 0; r < rows; r++) {
    for (Size c = r < quad_rows ? quad_columns : 0; c < columns; c++) to[c * to_stride + r] = from[r * from_stride + c];
  }
}
