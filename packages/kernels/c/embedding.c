#include "blocks.h"
#include "call.h"

KERNEL(embedding) {
  float *out = next_buffer(call);
  const float *table = next_buffer(call);
  const int32_t *ids = next_buffer(call);
  const Range rows = share(call, next_size(call), 1);
  const Size dim = next_size(call);
  for (Size row = rows.begin; row < rows.end; row++) copy_run(out + row * dim, table + ids[row] * dim, dim);
}

KERNEL(embedding_gradient) {
  float *d_table = next_buffer(call);
  const float *dy = next_buffer(call);
  const int32_t *ids = next_buffer(call);
  const Size rows = next_size(call), dim = next_size(call);
  const Range mine = share(call, next_size(call), 1);
  fill(d_table + mine.begin * dim, (mine.end - mine.begin) * dim, 0);
  for (Size row = 0; row < rows; row++) {
    if (ids[row] < mine.begin || ids[row] >= mine.end) continue;
    float *sums = d_table + ids[row] * dim;
    for (Size i = 0, left = dim; left > 0; i += LANES, left -= LANES) {
      store(sums + i, left, load(sums + i, left) + load(dy + row * dim + i, left));
    }
  }
}
