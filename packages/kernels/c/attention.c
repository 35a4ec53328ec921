// Attention in memory linear in the length: scores exist for one block of queries and keys at a time, under a running
// softmax, and the backward pass computes them again.
//
// A block is held transposed, [key][query]. A vector then spans queries, and the softmax needs no sum across lanes.
#include "blocks.h"
#include "dropout.h"
#include "functions.h"
#include "small-product.h"

enum { QUERY_BLOCK = 32, KEY_BLOCK = 64, SCORE_BLOCK = QUERY_BLOCK * KEY_BLOCK };

// The inputs, and the head that is being worked on.
typedef struct {
  const float *query, *key, *value, *mask;
  const int32_t *query_runs; // For each key, the first query that may see it and the one after the last; or NULL.
  Size batch, heads, queries, keys, dim, value_dim, causal; // Both dims are those of one head.
  Size key_heads, group;                                    // Each key head serves `group` heads in a row.
  float scale;
  Draw draw;
  Size width, value_width; // The dims, padded.
  Size head, real_keys;    // `head` counts through the whole batch.
  int32_t *positions;      // Of the real keys, which alone are copied into the next two.
  float *key_rows, *value_rows;
  float *unused; // The rest of the scratch memory.
} Attention;

INLINE float *take(Attention *a, Size floats) {
  float *taken = a->unused;
  a->unused += floats;
  return taken;
}

static void read_attention(Attention *a, Call *call) {
  a->query = next_buffer(call), a->key = next_buffer(call), a->value = next_buffer(call), a->mask = next_buffer(call);
  a->query_runs = next_buffer(call);
  a->batch = next_size(call), a->heads = next_size(call), a->queries = next_size(call), a->keys = next_size(call);
  a->key_heads = next_size(call), a->group = a->heads / a->key_heads;
  a->dim = next_size(call), a->value_dim = next_size(call), a->causal = next_size(call);
  a->scale = next_float(call), a->draw = next_draw(call);
}

static int make_room(Attention *a, Call *call) {
  a->width = round_up(a->dim, SMALL_UNIT), a->value_width = round_up(a->value_dim, SMALL_UNIT);
  const Size keys = round_up(a->keys, 16);
  const int64_t widths = a->width + a->value_width;
  a->unused = scratch(call, keys * (1 + 2 * widths) + QUERY_BLOCK * 3 * widths + 2 * SCORE_BLOCK);
  if (!a->unused) return 0;
  a->positions = (int32_t *)take(a, keys);
  a->key_rows = take(a, keys * a->width), a->value_rows = take(a, keys * a->value_width);
  return 1;
}

// Where this head's part of a query starts in a [batch, queries, heads * dim] tensor.
INLINE Size head_offset(const Attention *a, Size query, Size dim) {
  return ((a->head / a->heads * a->queries + query) * a->heads + a->head % a->heads) * dim;
}

// Where its part of the first key starts in a [batch, keys, key_heads * dim] tensor.
INLINE Size key_offset(const Attention *a, Size dim) {
  return (a->head / a->heads * a->keys * a->key_heads + a->head % a->heads / a->group) * dim;
}

static void gather_keys(Attention *a) {
  const float *mask = a->mask ? a->mask + a->head / a->heads * a->keys : NULL;
  const float *key = a->key + key_offset(a, a->dim), *value = a->value + key_offset(a, a->value_dim);
  Size count = 0;
  for (Size j = 0; j < a->keys; j++) {
    if (mask && !mask[j]) continue;
    copy_padded(a->key_rows + count * a->width, a->width, key + j * a->key_heads * a->dim, a->dim);
    copy_padded(a->value_rows + count * a->value_width, a->value_width, value + j * a->key_heads * a->value_dim,
                a->value_dim);
    a->positions[count++] = (int32_t)j;
  }
  const Size padding = round_up(count, SMALL_ROWS) - count;
  fill(a->key_rows + count * a->width, padding * a->width, 0);
  fill(a->value_rows + count * a->value_width, padding * a->value_width, 0);
  a->real_keys = count;
}

// One block of a [batch, queries, heads * dim] tensor as [dim][QUERY_BLOCK], and back.
static void load_columns(const Attention *a, float *columns, const float *tensor, Size dim, Size first) {
  const Size count = least(a->queries - first, QUERY_BLOCK);
  if (count < QUERY_BLOCK) fill(columns, dim * QUERY_BLOCK, 0);
  transpose(columns, QUERY_BLOCK, tensor + head_offset(a, first, dim), a->heads * dim, count, dim);
}

static void store_columns(const Attention *a, float *tensor, const float *columns, Size dim, Size first) {
  const Size count = least(a->queries - first, QUERY_BLOCK);
  transpose(tensor + head_offset(a, first, dim), a->heads * dim, columns, QUERY_BLOCK, dim, count);
}

// How many keys from `first_key` on belong in the next block; 0 once causality hides all that are left.
INLINE Size keys_in_block(const Attention *a, Size first_query, Size first_key) {
  if (first_key >= a->real_keys) return 0;
  if (a->causal && a->positions[first_key] >= first_query + QUERY_BLOCK + a->keys - a->queries) return 0;
  return least(a->real_keys - first_key, KEY_BLOCK);
}

// Whether no query of a block may see any key of another.
static int is_unseen(const Attention *a, Size first_query, Size first_key, Size count) {
  for (Size j = 0; a->query_runs && j < count; j++) {
    const int32_t *run = a->query_runs + 2 * a->positions[first_key + j];
    if (run[0] < first_query + QUERY_BLOCK && run[1] > first_query) return 0;
  }
  return a->query_runs != NULL;
}

// The queries come scaled. Keys that they may not see score -Infinity.
static void score_block(const Attention *a, float *scores, const float *query_columns, Size first_query,
                        Size first_key, Size count) {
  const Size queries = least(a->queries - first_query, QUERY_BLOCK);
  small_columns(scores, count, queries, QUERY_BLOCK, a->key_rows + first_key * a->width, a->width, 1, query_columns, a->dim, 0);
  for (Size j = 0; a->causal && j < count; j++) {
    const Size too_early = a->positions[first_key + j] - (first_query + a->keys - a->queries);
    if (too_early > 0) fill(scores + j * QUERY_BLOCK, least(too_early, QUERY_BLOCK), NEGATIVE_INFINITY);
  }
  for (Size j = 0; a->query_runs && j < count; j++) {
    const int32_t *run = a->query_runs + 2 * a->positions[first_key + j];
    const Size begin = run[0] - first_query, end = run[1] > first_query ? run[1] - first_query : 0;
    if (begin > 0) fill(scores + j * QUERY_BLOCK, least(begin, QUERY_BLOCK), NEGATIVE_INFINITY);
    if (end < QUERY_BLOCK) fill(scores + j * QUERY_BLOCK + end, QUERY_BLOCK - end, NEGATIVE_INFINITY);
  }
}

INLINE void scale_run(float *x, Size count, float factor) {
  for (Size i = 0; i < count; i += LANES) store_all(x + i, load_all(x + i) * factor);
}

// The dropout counters of key 0 for the queries from `first` on.
INLINE Bits first_counters(const Attention *a, Size first) {
  const uint32_t of_head = counter_of(a->draw, (uint64_t)a->head * a->queries * a->keys);
  return ((Bits)lane_numbers() + (uint32_t)first) * (uint32_t)a->keys + of_head;
}

// A lone query, as in decoding, would leave most of a block's lanes idle. So here a vector spans a head's channels, and
// the keys are read where they lie. Only the mask can hide a key from it. Its scores round otherwise than those that
// the backward pass computes, so it saves no statistics.
static void attend_alone(const Attention *a, float *out, float *weights) {
  const Size dim = a->dim, value_dim = a->value_dim, keys = a->keys;
  const float *mask = a->mask ? a->mask + a->head / a->heads * keys : NULL, *query = a->query + a->head * dim;
  const float *key = a->key + key_offset(a, dim), *value = a->value + key_offset(a, value_dim);
  float top = LOWEST;
  for (Size j = 0; j < keys; j++, key += a->key_heads * dim) {
    weights[j] = NEGATIVE_INFINITY;
    if (mask && !mask[j]) continue;
    Vec sum = splat(0);
    for (Size i = 0; i < dim; i += LANES) sum += load(query + i, dim - i) * load(key + i, dim - i);
    weights[j] = sum_lanes(sum) * a->scale;
    if (weights[j] > top) top = weights[j];
  }
  Vec totals = splat(0);
  for (Size j = 0; j < keys; j += LANES) {
    const Vec weight = only(first_lanes(keys - j), exp_negative(load(weights + j, keys - j) - top));
    store_all(weights + j, weight);
    totals += weight;
  }
  const float total = sum_lanes(totals), inverse = total != 0 ? 1 / total : 0;
  for (Size first = 0; first < value_dim; first += 4 * LANES) {
    Vec sums[4] = {0};
    for (Size j = 0, left = value_dim - first; j < keys; j++) {
      if (mask && !mask[j]) continue;
      const float *row = value + j * a->key_heads * value_dim + first;
      UNROLL for (int v = 0; v < 4; v++) if (v * LANES < left) sums[v] += weights[j] * load(row + v * LANES, left - v * LANES);
    }
    UNROLL for (Size v = 0, at = first; v < 4; v++, at += LANES) {
      if (at < value_dim) store(out + at, value_dim - at, sums[v] * inverse);
    }
  }
}

KERNEL(attention_alone) {
  float *out = next_buffer(call);
  Attention head, *a = &head;
  read_attention(a, call);
  float *weights = scratch(call, round_up(a->keys, LANES));
  const Range mine = share(call, a->batch * a->heads, 1);
  for (a->head = mine.begin; weights && a->head < mine.end; a->head++) attend_alone(a, out + a->head * a->value_dim, weights);
}

// `statistics` is [batch * heads, 2, queries]: each query's top score, and 1 over its sum of e^(score - top).
KERNEL(attention) {
  float *out = next_buffer(call), *statistics = next_buffer(call);
  Attention head, *a = &head;
  read_attention(a, call);
  if (!make_room(a, call)) return;
  float *query = take(a, a->width * QUERY_BLOCK), *mixed = take(a, a->value_width * QUERY_BLOCK);
  float *scores = take(a, SCORE_BLOCK);
  const Draw draw = a->draw;

  const Size blocks = (a->queries + QUERY_BLOCK - 1) / QUERY_BLOCK;
  const Range mine = share(call, a->batch * a->heads * blocks, 1);
  for (Size block = mine.begin; block < mine.end; block++) {
    const Size first = block % blocks * QUERY_BLOCK, queries = least(a->queries - first, QUERY_BLOCK);
    a->head = block / blocks;
    if (block % (blocks * a->group) == 0 || block == mine.begin) gather_keys(a);
    load_columns(a, query, a->query, a->dim, first);
    scale_run(query, a->dim * QUERY_BLOCK, a->scale);
    fill(mixed, a->value_width * QUERY_BLOCK, 0);
    Vec tops[QUERY_BLOCK / LANES], totals[QUERY_BLOCK / LANES];
    for (Size v = 0; v < QUERY_BLOCK / LANES; v++) tops[v] = splat(LOWEST), totals[v] = splat(0);

    for (Size j0 = 0, count; (count = keys_in_block(a, first, j0)); j0 += count) {
      if (is_unseen(a, first, j0, count)) continue;
      score_block(a, scores, query, first, j0, count);
      const int32_t *positions = a->positions + j0;
      for (Size v = 0, i = 0; i < queries; v++, i += LANES) {
        Vec top = tops[v], total = splat(0);
        for (Size j = 0; j < count; j++) top = larger(top, load_all(scores + j * QUERY_BLOCK + i));
        const Bits counters = first_counters(a, first + i);
        for (Size j = 0; j < count; j++) {
          Vec weight = exp_negative(load_all(scores + j * QUERY_BLOCK + i) - top);
          total += weight;
          if (draw.threshold) weight *= dropout_factors(draw, counters + (uint32_t)positions[j]);
          store_all(scores + j * QUERY_BLOCK + i, weight);
        }
        const Vec shrink = exp_negative(tops[v] - top);
        for (Size at = i; j0 > 0 && at < a->value_dim * QUERY_BLOCK; at += QUERY_BLOCK) {
          store_all(mixed + at, load_all(mixed + at) * shrink);
        }
        tops[v] = top, totals[v] = totals[v] * shrink + total;
      }
      const float *values = a->value_rows + j0 * a->value_width;
      small_columns(mixed, a->value_dim, queries, QUERY_BLOCK, values, 1, a->value_width, scores, count, 1);
    }

    float *saved = statistics + 2 * a->head * a->queries + first;
    for (Size v = 0, i = 0; i < queries; v++, i += LANES) {
      const Vec inverse = only(totals[v] != 0.0f, 1.0f / totals[v]);
      for (Size at = i; at < a->value_dim * QUERY_BLOCK; at += QUERY_BLOCK) {
        store_all(mixed + at, load_all(mixed + at) * inverse);
      }
      store(saved + i, queries - i, tops[v]);
      store(saved + a->queries + i, queries - i, inverse);
    }
    store_columns(a, out, mixed, a->value_dim, first);
  }
}

// One block of a [batch, queries, heads * dim] tensor as [query][width].
static void load_rows(const Attention *a, float *rows, Size width, const float *tensor, Size dim, Size first) {
  tensor += head_offset(a, first, dim);
  for (Size i = 0; i < least(a->queries - first, QUERY_BLOCK); i++) {
    copy_padded(rows + i * width, width, tensor + i * a->heads * dim, dim);
  }
}

// Puts the rows of the real keys back at their positions, with zeros for the others.
static void scatter_keys(const Attention *a, float *tensor, Size dim, const float *rows, Size width) {
  tensor += key_offset(a, dim);
  for (Size j = 0, real = 0; j < a->keys; j++) {
    float *row = tensor + j * a->key_heads * dim;
    if (real < a->real_keys && a->positions[real] == j) copy_run(row, rows + real++ * width, dim);
    else fill(row, dim, 0);
  }
}

KERNEL(attention_gradient) {
  float *d_query = next_buffer(call), *d_key = next_buffer(call), *d_value = next_buffer(call);
  const float *dy = next_buffer(call), *y = next_buffer(call), *statistics = next_buffer(call);
  Attention head, *a = &head;
  read_attention(a, call);
  if (!make_room(a, call)) return;
  const Size width = a->width, value_width = a->value_width, padded_keys = round_up(a->keys, 16);
  float *d_key_rows = take(a, padded_keys * width), *d_value_rows = take(a, padded_keys * value_width);
  float *query = take(a, width * QUERY_BLOCK), *query_rows = take(a, width * QUERY_BLOCK);
  float *upstream = take(a, value_width * QUERY_BLOCK), *upstream_rows = take(a, value_width * QUERY_BLOCK);
  float *d_columns = take(a, width * QUERY_BLOCK), *result = take(a, value_width * QUERY_BLOCK);
  float *weights = take(a, SCORE_BLOCK), *d_scores = take(a, SCORE_BLOCK);
  const Draw draw = a->draw;
  const float scale = a->scale;

  const Range mine = share(call, a->batch * a->heads, a->group);
  for (a->head = mine.begin; a->head < mine.end; a->head++) {
    if (a->head % a->group == 0) gather_keys(a), fill(d_key_rows, padded_keys * (width + value_width), 0);
    for (Size first = 0; first < a->queries; first += QUERY_BLOCK) {
      const Size queries = least(a->queries - first, QUERY_BLOCK);
      const float *saved = statistics + 2 * a->head * a->queries + first;
      load_columns(a, query, a->query, a->dim, first);
      scale_run(query, a->dim * QUERY_BLOCK, scale);
      load_columns(a, upstream, dy, a->value_dim, first);
      load_columns(a, result, y, a->value_dim, first);
      load_rows(a, query_rows, width, a->query, a->dim, first);
      load_rows(a, upstream_rows, value_width, dy, a->value_dim, first);
      fill(d_columns, width * QUERY_BLOCK, 0);
      Vec averages[QUERY_BLOCK / LANES]; // dy · y, the weighted mean of a query's weight gradients.
      for (Size v = 0; v < QUERY_BLOCK / LANES; v++) {
        averages[v] = splat(0);
        for (Size at = v * LANES; at < a->value_dim * QUERY_BLOCK; at += QUERY_BLOCK) {
          averages[v] += load_all(upstream + at) * load_all(result + at);
        }
      }

      for (Size j0 = 0, count; (count = keys_in_block(a, first, j0)); j0 += count) {
        if (is_unseen(a, first, j0, count)) continue;
        score_block(a, weights, query, first, j0, count);
        const float *values = a->value_rows + j0 * value_width;
        const int32_t *positions = a->positions + j0;
        small_columns(d_scores, count, queries, QUERY_BLOCK, values, value_width, 1, upstream, a->value_dim, 0);
        for (Size v = 0, i = 0; i < queries; v++, i += LANES) {
          const Vec top = load(saved + i, queries - i), inverse = load(saved + a->queries + i, queries - i);
          const Bits counters = first_counters(a, first + i);
          for (Size j = 0, at = i; j < count; j++, at += QUERY_BLOCK) {
            const Vec weight = exp_negative(load_all(weights + at) - top) * inverse;
            const Vec kept = draw.threshold ? weight * dropout_factors(draw, counters + (uint32_t)positions[j]) : weight;
            store_all(weights + at, kept);
            store_all(d_scores + at, (kept * load_all(d_scores + at) - weight * averages[v]) * scale);
          }
        }
        small_columns(d_columns, a->dim, queries, QUERY_BLOCK, a->key_rows + j0 * width, 1, width, d_scores, count, 1);
        small_product(d_key_rows + j0 * width, count, width, d_scores, QUERY_BLOCK, 1, query_rows, queries, 1);
        small_product(d_value_rows + j0 * value_width, count, value_width, weights, QUERY_BLOCK, 1, upstream_rows,
                      queries, 1);
      }
      store_columns(a, d_query, d_columns, a->dim, first);
    }
    if ((a->head + 1) % a->group != 0) continue;
    scatter_keys(a, d_key, a->dim, d_key_rows, width);
    scatter_keys(a, d_value, a->value_dim, d_value_rows, value_width);
  }
}
