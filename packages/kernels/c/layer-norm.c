// Layer norm and, where there is no bias, RMS norm, which does not centre.
#include "blocks.h"
#include "call.h"

typedef struct {
  float mean, scale;
} Moments;

INLINE Moments row_moments(const float *x, Size dim, float epsilon, int centres) {
  const float per_value = 1.0f / (float)dim;
  Vec sum = splat(0), squares = splat(0);
  for (Size i = 0; centres && i < dim; i += LANES) sum += load(x + i, dim - i);
  const float mean = sum_lanes(sum) * per_value;
  for (Size i = 0; i < dim; i += LANES) {
    Vec centred = load(x + i, dim - i) - mean;
    if (dim - i < LANES) centred = only(first_lanes(dim - i), centred);
    squares += centred * centred;
  }
  return (Moments){mean, 1.0f / __builtin_sqrtf(sum_lanes(squares) * per_value + epsilon)};
}

// The moments of several rows are found before any is used, so that their long chains of steps overlap.
enum { NORM_GROUP = 8 };

KERNEL(layer_norm) {
  float *out = next_buffer(call);
  const float *x = next_buffer(call), *weight = next_buffer(call), *bias = next_buffer(call);
  const Range rows = share(call, next_size(call), NORM_GROUP);
  const Size dim = next_size(call);
  const float epsilon = next_float(call);
  for (Size first = rows.begin; first < rows.end; first += NORM_GROUP) {
    const Size count = least(rows.end - first, NORM_GROUP);
    Moments moments[NORM_GROUP];
    for (Size r = 0; r < count; r++) moments[r] = row_moments(x + (first + r) * dim, dim, epsilon, bias != NULL);
    for (Size r = 0, at = first * dim; r < count; r++, at += dim) {
      for (Size i = 0, left = dim; left > 0; i += LANES, left -= LANES) {
        const Vec normal = (load(x + at + i, left) - moments[r].mean) * moments[r].scale;
        store(out + at + i, left, normal * load(weight + i, left) + (bias ? load(bias + i, left) : splat(0)));
      }
    }
  }
}

// Gives dx, and for each chunk of rows its share of the other two gradients, [chunks, dim] each.
KERNEL(layer_norm_gradient) {
  float *dx = next_buffer(call), *weight_shares = next_buffer(call), *bias_shares = next_buffer(call);
  const float *dy = next_buffer(call), *x = next_buffer(call), *weight = next_buffer(call);
  const Size all_rows = next_size(call), dim = next_size(call), chunk = next_size(call);
  const float epsilon = next_float(call), per_value = 1.0f / (float)dim;
  const Range rows = share(call, all_rows, chunk);
  for (Size row = rows.begin, at = row * dim; row < rows.end; row++, at += dim) {
    float *d_weight = weight_shares + row / chunk * dim, *d_bias = bias_shares ? bias_shares + row / chunk * dim : NULL;
    if (row % chunk == 0) fill(d_weight, dim, 0), fill(d_bias, d_bias ? dim : 0, 0);
    const Moments moments = row_moments(x + at, dim, epsilon, d_bias != NULL);
    Vec sum = splat(0), along = splat(0);
    for (Size i = 0, left = dim; left > 0; i += LANES, left -= LANES) {
      const Vec normal = (load(x + at + i, left) - moments.mean) * moments.scale, upstream = load(dy + at + i, left);
      const Vec weighted = upstream * load(weight + i, left);
      sum += weighted;
      along += weighted * normal;
      store(d_weight + i, left, load(d_weight + i, left) + upstream * normal);
      if (d_bias) store(d_bias + i, left, load(d_bias + i, left) + upstream);
    }
    const float mean = d_bias ? sum_lanes(sum) * per_value : 0, mean_along = sum_lanes(along) * per_value;
    for (Size i = 0, left = dim; left > 0; i += LANES, left -= LANES) {
      const Vec normal = (load(x + at + i, left) - moments.mean) * moments.scale;
      const Vec weighted = load(dy + at + i, left) * load(weight + i, left);
      store(dx + at + i, left, (weighted - mean - normal * mean_along) * moments.scale);
    }
  }
}
