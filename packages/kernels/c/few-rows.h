// A few rows times a large transposed matrix, as in decoding a token. Reading that matrix is the whole cost, so it is
// not packed: each sum is a dot product along its rows.
#pragma once
#include "call.h"
#include "vector.h"

enum { DOT_COLUMNS = 4, DOT_ROWS = REGISTERS == 32 ? 4 : 2, MOST_FEW_ROWS = 12, LEAST_LARGE_MATRIX = 100000 };

// `height` is a constant. Columns past `width` repeat the last one, and are not stored.
INLINE void dot_tile(float *out, Size out_stride, const float *a, const float *b, const float *bias, int height,
                     Size width, Size depth) {
  const float *lines[DOT_COLUMNS];
  Vec sums[DOT_ROWS][DOT_COLUMNS];
  UNROLL for (int j = 0; j < DOT_COLUMNS; j++) {
    lines[j] = b + least(j, width - 1) * depth;
    UNROLL for (int i = 0; i < height; i++) sums[i][j] = splat(0);
  }
  for (Size k = 0, left = depth; left > 0; k += LANES, left -= LANES) {
    UNROLL for (int j = 0; j < DOT_COLUMNS; j++) {
      if (HAS_PREFETCH) __builtin_prefetch((const void *)((uintptr_t)(lines[j] + k) + 4 * DOT_COLUMNS * depth), 0, 2);
      const Vec weights = load(lines[j] + k, left);
      UNROLL for (int i = 0; i < height; i++) sums[i][j] += load(a + i * depth + k, left) * weights;
    }
  }
  UNROLL for (int i = 0; i < height; i++) {
    UNROLL for (int j = 0; j < DOT_COLUMNS; j++) {
      if (j < width) out[i * out_stride + j] = sum_lanes(sums[i][j]) + (bias ? bias[j] : 0);
    }
  }
}

static void multiply_few_rows(float *out, Size out_stride, const float *a, const float *b, const float *bias, Range rows,
                              Range columns, Size depth) {
  for (Size j = columns.begin; j < columns.end; j += DOT_COLUMNS) {
    const Size width = least(columns.end - j, DOT_COLUMNS);
    const float *lines = b + j * depth, *start = bias ? bias + j : NULL;
    Size i = rows.begin;
    for (; i + DOT_ROWS <= rows.end; i += DOT_ROWS)
      dot_tile(out + i * out_stride + j, out_stride, a + i * depth, lines, start, DOT_ROWS, width, depth);
    for (; i < rows.end; i++) dot_tile(out + i * out_stride + j, out_stride, a + i * depth, lines, start, 1, width, depth);
  }
}
