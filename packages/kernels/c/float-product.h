// Matrix products: panels of B are packed, a few rows of A are copied, and a tile of C is summed in registers.
#pragma once
#include "blocks.h"
#include "call.h"
#include "few-rows.h"

enum {
  // With two vectors a row, this fills the registers. Without a fused multiply-add, the products need some too.
  TILE_ROWS = REGISTERS == 32 ? 12 : HAS_FMA ? 6 : 4,
  SHORT_ROWS = REGISTERS == 32 ? 4 : 2,
  PANEL = 2 * LANES,
  BLOCK_DEPTH = 256,
  BLOCK_COLUMNS = 256,
  // The copy of A keeps A's orientation, at strides that the compiler knows and that do not collide in the cache.
  ROW_STRIDE = BLOCK_DEPTH + 16,
  COLUMN_STRIDE = (TILE_ROWS + LANES - 1) / LANES * LANES,
  PRODUCT_FLOATS = BLOCK_DEPTH * BLOCK_COLUMNS + COLUMN_STRIDE * ROW_STRIDE, // The scratch memory of `multiply`.
};

// Element (i, j) is values[i * stride + j], or values[j * stride + i] if transposed.
typedef struct {
  const float *values;
  Size stride;
  int transposed;
} Matrix;

// What the sums start from: a bias with a stride of 0, earlier sums, or NULL for zeros.
typedef struct {
  const float *values;
  Size stride;
} Start;

typedef struct {
  float *out;
  Size out_stride;
  Start start;
  Size rows, columns, depth;
  const float *a, *panel;
  uintptr_t ahead, line_step, group_step; // The next rows of A, in bytes: 16 groups of 16 cache lines.
} Tile;

INLINE Matrix corner(Matrix m, Size i, Size j) {
  m.values += m.transposed ? j * m.stride + i : i * m.stride + j;
  return m;
}

static void pack_panels(float *panels, Matrix b, Size depth, Size columns) {
  if (b.transposed) {
    for (Size j = 0; j < columns; j += PANEL) {
      if (columns - j < PANEL) fill(panels + j * depth, PANEL * depth, 0);
      transpose(panels + j * depth, PANEL, b.values + j * b.stride, b.stride, least(columns - j, PANEL), depth);
    }
    return;
  }
  // A few rows at a time: the panels' starts collide in the cache, so each should get whole lines at once.
  for (Size first = 0; first < depth; first += 4) {
    for (Size j = 0; j < columns; j += PANEL) {
      for (Size k = first; k < least(first + 4, depth); k++) {
        copy_padded(panels + j * depth + k * PANEL, PANEL, b.values + k * b.stride + j, columns - j);
      }
    }
  }
}

static void copy_rows(float *to, Matrix a, Size rows, Size depth) {
  if (a.transposed) {
    for (Size k = 0; k < depth; k++) {
      UNROLL for (int i = 0; i < COLUMN_STRIDE; i += LANES) {
        store_all(to + k * COLUMN_STRIDE + i, i == 0 || i < rows ? load(a.values + k * a.stride + i, rows - i) : splat(0));
      }
    }
    return;
  }
  for (Size i = 0; i < rows; i++) copy_run(to + i * ROW_STRIDE, a.values + i * a.stride, depth);
  for (Size i = rows; i < round_up(rows, SHORT_ROWS); i++) fill(to + i * ROW_STRIDE, depth, 0);
}

// All arguments but `tile` are constants, so each use compiles to its own unrolled loop.
INLINE void sum_tile(const Tile *tile, Size first_row, int height, int vectors, int transposed) {
  const Size row_step = transposed ? 1 : ROW_STRIDE, depth_step = transposed ? COLUMN_STRIDE : 1;
  const Size rows = tile->rows - first_row, columns = tile->columns, out_stride = tile->out_stride;
  const float *a = tile->a + first_row * row_step, *b = tile->panel;
  float *out = tile->out + first_row * out_stride;
  Vec sums[TILE_ROWS][2];
  UNROLL for (int i = 0; i < height; i++) {
    UNROLL for (int v = 0; v < vectors; v++) sums[i][v] = splat(0);
  }
  // Each step asks for one line of the next rows of A, so that their copy does not wait for memory. wasm cannot ask.
  const Size depth = tile->depth, group_size = HAS_PREFETCH ? 16 : BLOCK_DEPTH;
  const uintptr_t line_step = tile->line_step;
  uintptr_t group = tile->ahead;
  for (Size k = 0; k < depth; k += group_size, group += tile->group_step) {
    uintptr_t line = group;
    for (const float *end = b + least(depth - k, group_size) * PANEL; b < end; a += depth_step, b += PANEL) {
      if (HAS_PREFETCH) __builtin_prefetch((const void *)line, 0, 2), line += line_step;
      UNROLL for (int i = 0; i < height; i++) {
        UNROLL for (int v = 0; v < vectors; v++) sums[i][v] += a[i * row_step] * load_all(b + v * LANES);
      }
    }
  }
  const float *start = tile->start.values;
  const Size start_stride = tile->start.stride;
  UNROLL for (int i = 0; i < height; i++) {
    UNROLL for (int v = 0; v < vectors; v++) {
      if (i >= rows) continue;
      const Size j = v * LANES;
      if (start) sums[i][v] += load(start + (first_row + i) * start_stride + j, columns - j);
      store(out + i * out_stride + j, columns - j, sums[i][v]);
    }
  }
}

INLINE void sum_rows(const Tile *tile, int vectors, int transposed) {
  if (tile->rows > TILE_ROWS - SHORT_ROWS) sum_tile(tile, 0, TILE_ROWS, vectors, transposed);
  else for (Size i = 0; i < tile->rows; i += SHORT_ROWS) sum_tile(tile, i, SHORT_ROWS, vectors, transposed);
}

__attribute__((noinline)) static void run_tile(const Tile *tile, int transposed) {
  if (tile->columns > LANES) transposed ? sum_rows(tile, 2, 1) : sum_rows(tile, 2, 0);
  else transposed ? sum_rows(tile, 1, 1) : sum_rows(tile, 1, 0);
}

static void multiply(float *out, Size out_stride, Matrix a, Matrix b, Start start, Range rows, Range columns,
                     Size total_depth, float *memory) {
  float *panels = memory, *copied = memory + BLOCK_DEPTH * BLOCK_COLUMNS;
  for (Size j0 = columns.begin; j0 < columns.end; j0 += BLOCK_COLUMNS) {
    const Size width = least(columns.end - j0, BLOCK_COLUMNS);
    for (Size k0 = 0; k0 == 0 || k0 < total_depth; k0 += BLOCK_DEPTH) {
      Tile tile = {.out_stride = out_stride, .depth = least(total_depth - k0, BLOCK_DEPTH), .a = copied};
      const Start from = k0 > 0 ? (Start){out, out_stride} : start;
      tile.line_step = a.transposed ? 4 * a.stride : 64, tile.group_step = (a.transposed ? 64 : 4) * a.stride;
      pack_panels(panels, corner(b, k0, j0), tile.depth, width);
      for (Size i = rows.begin; i < rows.end; i += TILE_ROWS) {
        tile.rows = least(rows.end - i, TILE_ROWS);
        copy_rows(copied, corner(a, i, k0), tile.rows, tile.depth);
        tile.ahead = (uintptr_t)corner(a, i, k0).values + (a.transposed ? 8 * TILE_ROWS - 4 : TILE_ROWS * tile.group_step);
        for (Size j = 0; j < width; j += PANEL) {
          tile.out = out + i * out_stride + j0 + j;
          tile.start = (Start){from.values ? from.values + i * from.stride + j0 + j : NULL, from.stride};
          tile.columns = width - j;
          tile.panel = panels + j * tile.depth;
          run_tile(&tile, a.transposed);
        }
      }
    }
  }
}
