// Linear maps and look-ups on a stored weight.
#include "float-product.h"
#include "integer-product.h"

enum { WIDENED_FLOATS = BLOCK_COLUMNS * ROW_STRIDE };

INLINE Stored next_stored(Call *call) {
  const void *bytes = next_buffer(call);
  const Size rows = next_size(call), columns = next_size(call);
  return (Stored){bytes, rows, columns, next_size(call)};
}

// out = a · weight, or a · weightᵀ + bias. A weight that is not float32 is widened one block at a time.
static void multiply_stored(Call *call, float *out, const float *a, const Stored *weight, int transposed,
                            const float *bias, Range rows, Range columns) {
  const Size width = transposed ? weight->rows : weight->columns, depth = transposed ? weight->columns : weight->rows;
  float *widened = scratch(call, WIDENED_FLOATS + PRODUCT_FLOATS);
  if (!widened) return;
  float *memory = widened + WIDENED_FLOATS;
  const Matrix left = {a, depth, 0}, whole = {weight->bytes, weight->columns, transposed};
  if (weight->type == F32) return multiply(out, width, left, whole, (Start){bias, 0}, rows, columns, depth, memory);

  for (Size j = columns.begin; j < columns.end; j += BLOCK_COLUMNS) {
    for (Size k = 0; k < depth; k += BLOCK_DEPTH) {
      const Size wide = least(columns.end - j, BLOCK_COLUMNS), deep = least(depth - k, BLOCK_DEPTH);
      for (Size line = 0; line < (transposed ? wide : deep); line++) {
        if (transposed) widen(widened + line * ROW_STRIDE, weight, j + line, k, deep);
        else widen(widened + line * ROW_STRIDE, weight, k + line, j, wide);
      }
      const Start start = k > 0 ? (Start){out + j, width} : (Start){bias ? bias + j : NULL, 0};
      const Matrix block = {widened, ROW_STRIDE, transposed};
      multiply(out + j, width, corner(left, 0, k), block, start, rows, (Range){0, wide}, deep, memory);
    }
  }
}

static void project_few_rows(Call *call, const Projection *p, Range columns) {
  const Size outputs = p->weight.rows, depth = p->weight.columns;
  const Range rows = {0, p->rows};
  if (p->weight.type == F32) return multiply_few_rows(p->out, outputs, p->x, p->weight.bytes, p->bias, rows, columns, depth);
  float *widened = scratch(call, (int64_t)DOT_COLUMNS * depth);
  for (Size j = columns.begin; widened && j < columns.end; j += DOT_COLUMNS) {
    const Range lines = {0, least(columns.end - j, DOT_COLUMNS)};
    for (Size line = 0; line < lines.end; line++) widen(widened + line * depth, &p->weight, j + line, 0, depth);
    multiply_few_rows(p->out + j, outputs, p->x, widened, p->bias ? p->bias + j : NULL, rows, lines, depth);
  }
}

INLINE Projection next_projection(Call *call) {
  Projection p;
  p.out = next_buffer(call), p.x = next_buffer(call), p.bias = next_buffer(call), p.residual = next_buffer(call);
  p.weight = next_stored(call), p.rows = next_size(call), p.activation = next_size(call);
  return p;
}

KERNEL(round_rows) {
  Inputs inputs;
  inputs.words = next_buffer(call), inputs.steps = next_buffer(call);
  const float *x = next_buffer(call);
  const Range rows = share(call, next_size(call), INTEGER_ROWS);
  const Size depth = next_size(call);
  inputs.blocks = blocks_of(depth);
  float *rotated = scratch(call, inputs.blocks * PACKED_BLOCK);
  for (Size row = rows.begin; rotated && row < rows.end; row++) round_row(&inputs, row, x + row * depth, depth, rotated);
}

// For an int8 weight. Its last two buffers are from `round_rows`, or absent.
KERNEL(integer_linear) {
  const Projection p = next_projection(call);
  Word *words = next_buffer(call);
  project_integers(call, &p, (Inputs){words, next_buffer(call), blocks_of(p.weight.columns)});
}

// For a float32 or bfloat16 weight.
KERNEL(stored_linear) {
  const Projection p = next_projection(call);
  Range rows = {0, p.rows}, columns = {0, p.weight.rows};
  if (p.rows > p.weight.rows && p.rows > MOST_FEW_ROWS) rows = share(call, p.rows, TILE_ROWS);
  else columns = share(call, p.weight.rows, PANEL);
  if (p.rows <= MOST_FEW_ROWS) project_few_rows(call, &p, columns);
  else multiply_stored(call, p.out, p.x, &p.weight, 1, p.bias, rows, columns);
  finish_projection(&p, rows, columns);
}

// dx = dy · weight, in floats whatever the weight's type.
KERNEL(stored_linear_gradient) {
  float *dx = next_buffer(call);
  const float *dy = next_buffer(call);
  const Stored weight = next_stored(call);
  const Range rows = {0, next_size(call)};
  multiply_stored(call, dx, dy, &weight, 0, NULL, rows, share(call, weight.columns, PACKED_BLOCK));
}

KERNEL(stored_rows) {
  float *out = next_buffer(call);
  const int32_t *ids = next_buffer(call);
  const Stored table = next_stored(call);
  const Range rows = share(call, next_size(call), 1);
  for (Size row = rows.begin; row < rows.end; row++) widen(out + row * table.columns, &table, ids[row], 0, table.columns);
}
