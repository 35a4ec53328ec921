// Reading a stored weight. `ops/packing.ts` in @vtg/core writes one, and describes the layout.
#pragma once
#include "blocks.h"

enum { F32, BF16, INT8 };

enum {
  PACKED_ROWS = 16,                   // The rows of an int8 panel.
  PACKED_BLOCK = 64,                  // The columns that are rotated together.
  BLOCK_WORDS = PACKED_BLOCK / 4,     // A word holds four of a block's bytes.
  BLOCK_VECTORS = PACKED_BLOCK / LANES,
  PANEL_HEAD = 2 * PACKED_ROWS,       // In words: the rows' scales, then their sums.
};

typedef uint32_t Word __attribute__((may_alias));
typedef uint32_t UnalignedBits __attribute__((vector_size(4 * LANES), aligned(4), may_alias));
typedef uint16_t Halves __attribute__((vector_size(2 * LANES), aligned(2), may_alias));

typedef struct {
  const void *bytes;
  Size rows, columns, type;
} Stored;

INLINE Bits load_words(const Word *from) { return *(const UnalignedBits *)from; }
INLINE void store_words(Word *to, Bits x) { *(UnalignedBits *)to = x; }

INLINE Size blocks_of(Size columns) { return (columns + PACKED_BLOCK - 1) / PACKED_BLOCK; }

// Where an int8 row's scale lies. Its sum and its words follow, each PACKED_ROWS words after the last.
INLINE const Word *packed_row(const Stored *weight, Size row) {
  const size_t panel_words = PANEL_HEAD + blocks_of(weight->columns) * BLOCK_WORDS * PACKED_ROWS;
  return (const Word *)weight->bytes + row / PACKED_ROWS * panel_words + row % PACKED_ROWS;
}

// Lane i takes lane i ^ gap.
INLINE Vec partner_lanes(Vec x, int gap) {
#ifdef __clang__
  Vec partners = x;
  UNROLL for (int lane = 0; lane < LANES; lane++) partners[lane] = x[lane ^ gap];
  return partners;
#else
  return __builtin_shuffle(x, lane_numbers() ^ gap);
#endif
}

// Multiplies a block by the Hadamard matrix: first within each vector, then between them.
INLINE void rotate_block(Vec block[BLOCK_VECTORS]) {
  UNROLL for (int stage = 0; stage < 6; stage++) {
    const int gap = 1 << stage, far = gap / LANES;
    const Vec signs = choose((lane_numbers() & gap) != 0, splat(-1), splat(1));
    UNROLL for (int v = 0; v < BLOCK_VECTORS; v++) {
      const Vec x = block[v];
      if (gap < LANES) block[v] = x * signs + partner_lanes(x, gap);
      else if (!(v & far)) block[v] = x + block[v + far], block[v + far] = x - block[v + far];
    }
  }
}

static void widen_int8(float *to, const Stored *weight, Size row, Size first, Size count) {
  const Word *start = packed_row(weight, row), *words = start + PANEL_HEAD + first / 4 * PACKED_ROWS;
  const float scale = *(const float *)start;
  for (Size at = 0; at < count; at += PACKED_BLOCK, words += BLOCK_WORDS * PACKED_ROWS) {
    Vec block[BLOCK_VECTORS];
    UNROLL for (int v = 0; v < BLOCK_WORDS / LANES; v++) {
      Bits packed = {0};
      UNROLL for (int lane = 0; lane < LANES; lane++) packed[lane] = words[(v * LANES + lane) * PACKED_ROWS];
      UNROLL for (int byte = 0; byte < 4; byte++) {
        block[v + byte * BLOCK_WORDS / LANES] = __builtin_convertvector((Flags)(packed << (24 - 8 * byte)) >> 24, Vec);
      }
    }
    rotate_block(block);
    UNROLL for (int v = 0; v < BLOCK_VECTORS; v++) {
      if (at + v * LANES < count) store(to + at + v * LANES, count - at - v * LANES, block[v] * scale);
    }
  }
}

static void widen_bf16(float *to, const uint16_t *from, Size count) {
  Size at = 0;
  for (; at + LANES <= count; at += LANES) {
    store_all(to + at, (Vec)(__builtin_convertvector(*(const Halves *)(from + at), Bits) << 16));
  }
  for (; at < count; at++) ((Word *)to)[at] = (uint32_t)from[at] << 16;
}

// `count` values of a row as floats, from column `first` on, which is a multiple of PACKED_BLOCK.
static void widen(float *to, const Stored *weight, Size row, Size first, Size count) {
  const size_t offset = (size_t)row * weight->columns + first;
  if (weight->type == INT8) widen_int8(to, weight, row, first, count);
  else if (weight->type == BF16) widen_bf16(to, (const uint16_t *)weight->bytes + offset, count);
  else copy_run(to, (const float *)weight->bytes + offset, count);
}
