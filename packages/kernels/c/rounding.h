// The inputs of an int8 product. Each row is rotated as the weight's rows were, and rounded to whole numbers with a step
// of its own.
#pragma once
#include "integer.h"
#include "stored.h"

enum {
  PASSES = DOTS_BYTES ? 1 : 2,        // Over each word of weights.
  INPUT_WORDS = PASSES * BLOCK_WORDS, // Of one block of one row.
};

// src/fused/stored.ts makes room for the inputs of any build by these.
_Static_assert(24 % INTEGER_ROWS == 0 && INPUT_WORDS <= 32, "The rounded inputs need more room.");

// Rounded inputs, as [tile][block][row of the tile][INPUT_WORDS], with each row's step. The last tile's spare rows
// are not set: they are multiplied too, but never stored.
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
