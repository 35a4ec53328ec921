// Floats times an int8 weight. Each input row is rotated as the weight's rows were, and rounded to whole numbers with a
// step of its own. Their sums are exact, so a row's result depends neither on the other rows nor on the tiling.
#pragma once
#include "call.h"
#include "integer.h"
#include "projection.h"

enum {
  PASSES = DOTS_BYTES ? 1 : 2,          // Over each word of weights.
  INPUT_WORDS = PASSES * BLOCK_WORDS,   // Of one block of one row.
  STRIP = INTEGER_VECTORS * LANES,      // The outputs of a tile.
  // About this much of the inputs and of the weight are multiplied at a time, so that both stay in the second cache.
  CACHED_INPUT_BYTES = 400 << 10,
  CACHED_WEIGHT_BYTES = 200 << 10,
  PREFETCH_BYTES = 1024,
};

// Rounded inputs, as [tile][block][row of the tile][INPUT_WORDS], with each row's step.
typedef struct {
  Word *words;
  float *steps;
  Size blocks;
} Inputs;

INLINE Word *input_row(const Inputs *inputs, Size row) {
  return inputs->words + (row / INTEGER_ROWS * inputs->blocks * INTEGER_ROWS + row % INTEGER_ROWS) * INPUT_WORDS;
}

// Gives the largest size. Sizes are compared as whole numbers, among which NaN is the largest, so that it is passed on.
static float rotate_row(float *rotated, const float *x, Size columns) {
  Flags top = {0};
  for (Size at = 0; at < columns; at += PACKED_BLOCK) {
    Vec block[BLOCK_VECTORS];
    if (columns - at < PACKED_BLOCK) copy_padded(rotated + at, PACKED_BLOCK, x + at, columns - at), x = rotated;
    UNROLL for (int v = 0; v < BLOCK_VECTORS; v++) block[v] = load_all(x + at + v * LANES);
    rotate_block(block);
    UNROLL for (int v = 0; v < BLOCK_VECTORS; v++) {
      store_all(rotated + at + v * LANES, block[v]);
      top = larger_integers(top, (Flags)absolute(block[v]));
    }
  }
  UNROLL for (int gap = 1; gap < LANES; gap *= 2) top = larger_integers(top, (Flags)partner_lanes((Vec)top, gap));
  return ((Vec)top)[0];
}

static void round_row(const Inputs *inputs, Size row, const float *x, Size columns, float *rotated) {
  const float top = rotate_row(rotated, x, columns), inverse = top > 1e-30f ? INPUT_LEVELS / top : 0;
  const float rounder = 12582912.0f + INPUT_ZERO; // Adding 1.5 * 2^23 leaves the nearest integer in the low bits.
  inputs->steps[row] = top / INPUT_LEVELS;
  Word *to = input_row(inputs, row);
  for (Size block = 0; block < inputs->blocks; block++, rotated += PACKED_BLOCK, to += INTEGER_ROWS * INPUT_WORDS) {
    UNROLL for (int word = 0; word < BLOCK_WORDS; word += LANES) {
      Bits levels[4];
      UNROLL for (int byte = 0; byte < 4; byte++) {
        levels[byte] = (Bits)(load_all(rotated + byte * BLOCK_WORDS + word) * inverse + rounder);
      }
      if (DOTS_BYTES) {
        store_words(to + word, (levels[0] & 255) | (levels[1] & 255) << 8 | (levels[2] & 255) << 16 | levels[3] << 24);
      } else {
        store_words(to + word, (levels[0] & 0xffff) | levels[2] << 16);
        store_words(to + BLOCK_WORDS + word, (levels[1] & 0xffff) | levels[3] << 16);
      }
    }
  }
}

// A strip's vector that lies past the weight's last row repeats the one that holds it, and is not stored.
INLINE const Word *strip_vector(const Stored *weight, Size column, int v) {
  return packed_row(weight, least(column + v * LANES, (weight->rows - 1) / LANES * LANES));
}

// A strip's weights as 16-bit numbers, [block][pass][word][STRIP], so that many rows share the widening.
static void widen_strip(Word *to, const Stored *weight, Size column) {
  for (int v = 0; v < INTEGER_VECTORS; v++) {
    const Word *from = strip_vector(weight, column, v) + PANEL_HEAD;
    for (Size word = 0; word < blocks_of(weight->columns) * BLOCK_WORDS; word++) {
      UNROLL for (int pass = 0; pass < 2; pass++) {
        const Size step = word + (word / BLOCK_WORDS + pass) * BLOCK_WORDS;
        store_words(to + step * STRIP + v * LANES, bytes_as_shorts(load_words(from + word * PACKED_ROWS), pass));
      }
    }
  }
}

typedef struct {
  const Projection *projection;
  const Inputs *inputs;
  Size first_row;         // Of the inputs, among the projection's rows.
  Size row, rows, column; // The tile's place among the inputs, how many rows are left, and its first output.
  const Word *widened;    // From `widen_strip`, or NULL.
} IntegerTile;

// `height` and `is_widened` are constants, so each use compiles to its own unrolled loop.
INLINE void sum_integer_tile(const IntegerTile *tile, int height, int is_widened) {
  const Projection *p = tile->projection;
  const Size outputs = p->weight.rows, column = tile->column, blocks = tile->inputs->blocks;
  float *out = p->out + (tile->first_row + tile->row) * outputs + column;
  const Word *heads[INTEGER_VECTORS], *inputs = input_row(tile->inputs, tile->row), *widened = tile->widened;
  Bits sums[INTEGER_ROWS][INTEGER_VECTORS];
  UNROLL for (int v = 0; v < INTEGER_VECTORS; v++) {
    heads[v] = strip_vector(&p->weight, column, v);
    const Bits start = load_words(heads[v] + PACKED_ROWS) * (uint32_t)-INPUT_ZERO;
    UNROLL for (int i = 0; i < height; i++) sums[i][v] = start;
  }
  for (Size block = 0; block < blocks; block++, inputs += (INTEGER_ROWS - 1) * INPUT_WORDS) {
    UNROLL for (int pass = 0; pass < PASSES; pass++) {
      NO_UNROLL for (Size word = 0; word < BLOCK_WORDS; word++, inputs++) {
        Bits weights[INTEGER_VECTORS];
        UNROLL for (int v = 0; v < INTEGER_VECTORS; v++) {
          const Size at = PANEL_HEAD + (block * BLOCK_WORDS + word) * PACKED_ROWS;
          weights[v] = load_words(is_widened ? widened + v * LANES : heads[v] + at);
          if (HAS_PREFETCH && !is_widened) __builtin_prefetch((const void *)((uintptr_t)(heads[v] + at) + PREFETCH_BYTES));
          if (!DOTS_BYTES && !is_widened) weights[v] = bytes_as_shorts(weights[v], pass);
        }
        UNROLL for (int i = 0; i < height; i++) {
          const Bits input = inputs[i * INPUT_WORDS] + (Bits){0};
          UNROLL for (int v = 0; v < INTEGER_VECTORS; v++) sums[i][v] = dot(sums[i][v], input, weights[v]);
        }
        if (is_widened) widened += STRIP;
      }
    }
  }
  const float *steps = tile->inputs->steps + tile->row;
  const Size rows = tile->rows;
  UNROLL for (int v = 0; v < INTEGER_VECTORS; v++) {
    const Size j = v * LANES, left = outputs - column - j;
    if (left <= 0) continue;
    const Vec scales = (Vec)load_words(heads[v]), bias = p->bias ? load(p->bias + column + j, left) : splat(0);
    UNROLL for (int i = 0; i < height; i++) {
      if (i >= rows) continue;
      store(out + i * outputs + j, left, __builtin_convertvector((Flags)sums[i][v], Vec) * steps[i] * scales + bias);
    }
  }
}

__attribute__((noinline)) static void run_integer_tile(const IntegerTile *tile) {
  if (!DOTS_BYTES && tile->widened) sum_integer_tile(tile, INTEGER_ROWS, 1);
  else if (tile->rows > INTEGER_ROWS / 2) sum_integer_tile(tile, INTEGER_ROWS, 0);
  else if (tile->rows > 1) sum_integer_tile(tile, INTEGER_ROWS / 2, 0);
  else sum_integer_tile(tile, 1, 0);
}

static void project_integers(Call *call, const Projection *p) {
  const Size depth = p->weight.columns, outputs = p->weight.rows, blocks = blocks_of(depth);
  // A part rounds all the rows that it multiplies, so the parts share the outputs only if the rows are few.
  Range rows = {0, p->rows}, columns = {0, outputs};
  if (p->rows >= 48 * call->parts) rows = share(call, p->rows, INTEGER_ROWS);
  else columns = share(call, outputs, STRIP);

  const Size turns = 1 + (int64_t)(rows.end - rows.begin) * blocks * INPUT_WORDS * 4 / CACHED_INPUT_BYTES;
  const Size most_rows = round_up((rows.end - rows.begin + turns - 1) / turns, INTEGER_ROWS);
  const Size strip_words = blocks * INPUT_WORDS * STRIP, input_words = most_rows * blocks * INPUT_WORDS;
  const Size strips = 1 + CACHED_WEIGHT_BYTES / (4 * strip_words);
  const int widens = !DOTS_BYTES && most_rows > 2 * INTEGER_ROWS;
  float *rotated = scratch(call, (int64_t)blocks * PACKED_BLOCK + input_words + widens * strips * strip_words + most_rows);
  if (!rotated) return;
  Word *words = (Word *)rotated + blocks * PACKED_BLOCK, *widened = words + input_words;
  const Inputs inputs = {words, (float *)widened + widens * strips * strip_words, blocks};

  for (Size first = rows.begin; first < rows.end; first += most_rows) {
    const Size count = least(rows.end - first, most_rows);
    // A tile's spare rows are multiplied too, but never stored.
    for (Size row = 0; row < count; row++) round_row(&inputs, row, p->x + (first + row) * depth, depth, rotated);
    for (Size begin = columns.begin; begin < columns.end; begin += strips * STRIP) {
      const Size end = least(columns.end, begin + strips * STRIP);
      for (Size j = begin; widens && j < end; j += STRIP) widen_strip(widened + (j - begin) / STRIP * strip_words, &p->weight, j);
      for (Size row = 0; row < count; row += INTEGER_ROWS) {
        IntegerTile tile = {p, &inputs, first, row, count - row, begin, widens ? widened : NULL};
        for (; tile.column < end; tile.column += STRIP) {
          run_integer_tile(&tile);
          if (widens) tile.widened += strip_words;
        }
        finish_projection(p, (Range){first + row, first + least(count, row + INTEGER_ROWS)}, (Range){begin, end});
      }
    }
  }
}
