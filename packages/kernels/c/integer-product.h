// Rounded inputs times an int8 weight. The sums are exact, so a row's result depends neither on the other rows nor on
// how the work is cut.
#pragma once
#include "projection.h"
#include "rounding.h"

enum {
  STRIP = INTEGER_VECTORS * LANES, // The outputs of a tile.
  // About this much of the inputs and of the weight are multiplied at a time, so that both stay in the second cache.
  CACHED_INPUT_BYTES = 400 << 10,
  CACHED_WEIGHT_BYTES = 200 << 10,
  PREFETCH_BYTES = 1024,
};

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
  Size row, rows, column; // The tile's first row, how many rows are left, and its first output.
  const Word *widened;    // From `widen_strip`, or NULL.
} IntegerTile;

// `height` and `is_widened` are constants, so each use compiles to its own unrolled loop.
INLINE void sum_integer_tile(const IntegerTile *tile, int height, int is_widened) {
  const Projection *p = tile->projection;
  const Size outputs = p->weight.rows, column = tile->column, blocks = tile->inputs->blocks;
  float *out = p->out + tile->row * outputs + column;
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

// `widened` is room for the strips as `widen_strip` gives them, or NULL to widen them in each tile.
static void multiply_integers(const Projection *p, const Inputs *inputs, Range rows, Range columns, Word *widened) {
  const Size strip_words = inputs->blocks * INPUT_WORDS * STRIP;
  for (Size j = columns.begin; widened && j < columns.end; j += STRIP) {
    widen_strip(widened + (j - columns.begin) / STRIP * strip_words, &p->weight, j);
  }
  for (Size row = rows.begin; row < rows.end; row += INTEGER_ROWS) {
    IntegerTile tile = {p, inputs, row, rows.end - row, columns.begin, widened};
    for (; tile.column < columns.end; tile.column += STRIP) {
      run_integer_tile(&tile);
      if (widened) tile.widened += strip_words;
    }
    finish_projection(p, (Range){row, least(rows.end, row + INTEGER_ROWS)}, columns);
  }
}

// The rows are cut into bands, and the parts share the strips of all bands. Without `inputs.words`, each part first
// rounds all the rows, which for a few is quicker than a call of `round_rows`.
static void project_integers(Call *call, const Projection *p, Inputs inputs) {
  const Size depth = p->weight.columns, outputs = p->weight.rows, row_words = inputs.blocks * INPUT_WORDS;
  const Size bands = 1 + (int64_t)p->rows * row_words * 4 / CACHED_INPUT_BYTES;
  const Size band_rows = round_up((p->rows + bands - 1) / bands, INTEGER_ROWS);
  const Size strips = (outputs + STRIP - 1) / STRIP, most_strips = 1 + CACHED_WEIGHT_BYTES / (4 * row_words * STRIP);
  const Size widened_words = !DOTS_BYTES && p->rows > 2 * INTEGER_ROWS ? most_strips * row_words * STRIP : 0;
  const Size own_rows = inputs.words ? 0 : round_up(p->rows, INTEGER_ROWS);
  float *memory = scratch(call, widened_words + inputs.blocks * PACKED_BLOCK + (int64_t)own_rows * (row_words + 1));
  if (!memory) return;
  if (own_rows) {
    float *rotated = memory + widened_words;
    inputs.words = (Word *)rotated + inputs.blocks * PACKED_BLOCK;
    inputs.steps = (float *)inputs.words + own_rows * row_words;
    for (Size row = 0; row < p->rows; row++) round_row(&inputs, row, p->x + row * depth, depth, rotated);
  }

  const Range mine = share(call, bands * strips, 1);
  for (Size at = mine.begin, count; at < mine.end; at += count) {
    const Size row = at / strips * band_rows, strip = at % strips;
    count = least(least(mine.end - at, strips - strip), most_strips);
    const Range rows = {row, least(p->rows, row + band_rows)};
    const Range columns = {strip * STRIP, least(outputs, (strip + count) * STRIP)};
    multiply_integers(p, &inputs, rows, columns, widened_words ? (Word *)memory : NULL);
  }
}
