#include "float-product.h"

// out[p] = a[pairs[p][0]] · b[pairs[p][1]] + bias, each [rows, columns]. Without `pairs`, p picks both.
KERNEL(matmul) {
  float *out = next_buffer(call);
  const float *a = next_buffer(call), *b = next_buffer(call), *bias = next_buffer(call);
  const int32_t *pairs = next_buffer(call);
  const Size count = next_size(call), rows = next_size(call), columns = next_size(call), depth = next_size(call);
  const int a_transposed = (int)next_size(call), b_transposed = (int)next_size(call);
  float *memory = scratch(call, PRODUCT_FLOATS);
  if (!memory) return;

  const int few_rows = rows <= MOST_FEW_ROWS && !a_transposed && b_transposed && columns * depth >= LEAST_LARGE_MATRIX;
  Range products = {0, count}, my_rows = {0, rows}, my_columns = {0, columns};
  if (count >= call->parts) products = share(call, count, 1);
  else if (rows > columns) my_rows = share(call, rows, TILE_ROWS);
  else my_columns = share(call, columns, PANEL);
  for (Size p = products.begin; p < products.end; p++) {
    const Matrix left = {a + (pairs ? pairs[2 * p] : p) * rows * depth, a_transposed ? rows : depth, a_transposed};
    const Matrix right = {
        b + (pairs ? pairs[2 * p + 1] : p) * depth * columns, b_transposed ? depth : columns, b_transposed};
    float *result = out + p * rows * columns;
    if (few_rows) multiply_few_rows(result, columns, left.values, right.values, bias, my_rows, my_columns, depth);
    else multiply(result, columns, left, right, (Start){bias, 0}, my_rows, my_columns, depth, memory);
  }
}
