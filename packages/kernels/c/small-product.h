// The product of small matrices that lie in padded scratch memory, so that it needs no packing and has no edges.
#pragma once
#include "vector.h"

enum {
  SMALL_ROWS = REGISTERS == 32 ? 8 : 4,
  SMALL_UNIT = LANES < SMALL_ROWS ? SMALL_ROWS : LANES, // A length that may serve as rows or as width.
};

INLINE void small_tile(float *out, Size width, const float *a, Size row_step, Size depth_step, const float *b,
                       Size depth, int adds, int vectors) {
  Vec sums[SMALL_ROWS][2];
  UNROLL for (int i = 0; i < SMALL_ROWS; i++) {
    UNROLL for (int v = 0; v < vectors; v++) sums[i][v] = adds ? load_all(out + i * width + v * LANES) : splat(0);
  }
  for (Size k = 0; k < depth; k++, a += depth_step, b += width) {
    UNROLL for (int i = 0; i < SMALL_ROWS; i++) {
      UNROLL for (int v = 0; v < vectors; v++) sums[i][v] += a[i * row_step] * load_all(b + v * LANES);
    }
  }
  UNROLL for (int i = 0; i < SMALL_ROWS; i++) {
    UNROLL for (int v = 0; v < vectors; v++) store_all(out + i * width + v * LANES, sums[i][v]);
  }
}

// out[rows, width] = (or, with `adds`, +=) a · b[depth, width], where a(i, k) is a[i * row_step + k * depth_step].
// `rows` is rounded up to SMALL_ROWS, and `width` is a multiple of LANES. Only the vectors that hold the first `columns`
// columns are computed.
INLINE void small_columns(float *out, Size rows, Size columns, Size width, const float *a, Size row_step, Size depth_step,
                          const float *b, Size depth, int adds) {
  for (Size i = 0; i < rows; i += SMALL_ROWS, out += SMALL_ROWS * width, a += SMALL_ROWS * row_step) {
    Size j = 0;
    for (; j + LANES < columns; j += 2 * LANES) small_tile(out + j, width, a, row_step, depth_step, b + j, depth, adds, 2);
    if (j < columns) small_tile(out + j, width, a, row_step, depth_step, b + j, depth, adds, 1);
  }
}

INLINE void small_product(float *out, Size rows, Size width, const float *a, Size row_step, Size depth_step,
                          const float *b, Size depth, int adds) {
  small_columns(out, rows, width, width, a, row_step, depth_step, b, depth, adds);
}
