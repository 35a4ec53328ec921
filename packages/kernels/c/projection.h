// out = activation(x · weightᵀ + bias) + residual, for a stored weight.
#pragma once
#include "activation.h"
#include "call.h"
#include "stored.h"

typedef struct {
  float *out;
  const float *x, *bias, *residual; // The last two may be NULL.
  Stored weight;
  Size rows, activation; // -1 stands for no activation.
} Projection;

// Applies the activation and the residual to a block of products, while that is still in the cache.
static void finish_projection(const Projection *p, Range rows, Range columns) {
  const Size count = columns.end - columns.begin;
  for (Size row = rows.begin, at = row * p->weight.rows + columns.begin; row < rows.end; row++, at += p->weight.rows) {
    float *out = p->out + at;
    if (p->activation >= 0) activate_run(out, out, NULL, count, p->activation);
    for (Size i = 0, left = count; p->residual && left > 0; i += LANES, left -= LANES) {
      store(out + i, left, load(out + i, left) + load(p->residual + at + i, left));
    }
  }
}
