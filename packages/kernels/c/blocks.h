// Moving runs and rectangles of floats.
#pragma once
#include "vector.h"

typedef float Quad __attribute__((vector_size(16), aligned(4), may_alias));

#ifdef __clang__
#define SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
typedef int32_t QuadOrder __attribute__((vector_size(16)));
#define SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (QuadOrder){__VA_ARGS__})
#endif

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

INLINE void transpose_quads(float *to, Size to_stride, const float *from, Size from_stride) {
  Quad row[4];
  UNROLL for (int r = 0; r < 4; r++) row[r] = *(const Quad *)(from + r * from_stride);
  const Quad low01 = SHUFFLE(row[0], row[1], 0, 4, 1, 5), high01 = SHUFFLE(row[0], row[1], 2, 6, 3, 7);
  const Quad low23 = SHUFFLE(row[2], row[3], 0, 4, 1, 5), high23 = SHUFFLE(row[2], row[3], 2, 6, 3, 7);
  *(Quad *)to = SHUFFLE(low01, low23, 0, 1, 4, 5);
  *(Quad *)(to + to_stride) = SHUFFLE(low01, low23, 2, 3, 6, 7);
  *(Quad *)(to + 2 * to_stride) = SHUFFLE(high01, high23, 0, 1, 4, 5);
  *(Quad *)(to + 3 * to_stride) = SHUFFLE(high01, high23, 2, 3, 6, 7);
}

// to[column][row] = from[row][column].
static void transpose(float *to, Size to_stride, const float *from, Size from_stride, Size rows, Size columns) {
  const Size quad_rows = rows / 4 * 4, quad_columns = columns / 4 * 4;
  for (Size r = 0; r < quad_rows; r += 4) {
    for (Size c = 0; c < quad_columns; c += 4) {
      transpose_quads(to + c * to_stride + r, to_stride, from + r * from_stride + c, from_stride);
    }
  }
  for (Size r = quad_columns == columns ? quad_rows : 0; r < rows; r++) {
    for (Size c = r < quad_rows ? quad_columns : 0; c < columns; c++) to[c * to_stride + r] = from[r * from_stride + c];
  }
}
