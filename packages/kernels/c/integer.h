// The product of whole numbers on each instruction set. `dot` adds to each 32-bit lane of `sums` the products of the
// values that share that lane: four bytes where DOTS_BYTES is set, and otherwise two 16-bit numbers.
//
// An input is a whole number up to INPUT_LEVELS in size, plus INPUT_ZERO where the instruction takes no sign.
#pragma once
#include "vector.h"

#if defined(__AVX512VNNI__)
enum { DOTS_BYTES = 1, INPUT_LEVELS = 127, INPUT_ZERO = 128, INTEGER_ROWS = 8, INTEGER_VECTORS = 3 };
// With the intrinsic, GCC copies every sum to another register and back.
INLINE Bits dot(Bits sums, Bits inputs, Bits weights) {
  __asm__("vpdpbusd %2, %1, %0" : "+v"(sums) : "v"(inputs), "v"(weights));
  return sums;
}
#elif ISA_AVX512
enum { DOTS_BYTES = 0, INPUT_LEVELS = 127, INPUT_ZERO = 0, INTEGER_ROWS = 8, INTEGER_VECTORS = 3 };
INLINE Bits dot(Bits sums, Bits inputs, Bits weights) {
  return sums + (Bits)_mm512_madd_epi16((__m512i)inputs, (__m512i)weights);
}
#elif defined(__AVXVNNI__)
enum { DOTS_BYTES = 1, INPUT_LEVELS = 127, INPUT_ZERO = 128, INTEGER_ROWS = 6, INTEGER_VECTORS = 2 };
INLINE Bits dot(Bits sums, Bits inputs, Bits weights) {
  __asm__("%{vex%} vpdpbusd %2, %1, %0" : "+x"(sums) : "x"(inputs), "x"(weights));
  return sums;
}
#elif ISA_AVX2
enum { DOTS_BYTES = 0, INPUT_LEVELS = 127, INPUT_ZERO = 0, INTEGER_ROWS = 6, INTEGER_VECTORS = 2 };
INLINE Bits dot(Bits sums, Bits inputs, Bits weights) {
  return sums + (Bits)_mm256_madd_epi16((__m256i)inputs, (__m256i)weights);
}
#elif defined(__ARM_FEATURE_DOTPROD)
enum { DOTS_BYTES = 1, INPUT_LEVELS = 127, INPUT_ZERO = 0, INTEGER_ROWS = 6, INTEGER_VECTORS = 4 };
INLINE Bits dot(Bits sums, Bits inputs, Bits weights) {
  return (Bits)vdotq_s32((int32x4_t)sums, (int8x16_t)inputs, (int8x16_t)weights);
}
#elif ISA_NEON
enum { DOTS_BYTES = 1, INPUT_LEVELS = 127, INPUT_ZERO = 0, INTEGER_ROWS = 4, INTEGER_VECTORS = 4 };
// Two products of at most 127 · 127 fit in 16 bits.
INLINE Bits dot(Bits sums, Bits inputs, Bits weights) {
  const int8x16_t a = (int8x16_t)inputs, b = (int8x16_t)weights;
  const int16x8_t pairs = vpaddq_s16(vmull_s8(vget_low_s8(a), vget_low_s8(b)), vmull_high_s8(a, b));
  return (Bits)vpadalq_s16((int32x4_t)sums, pairs);
}
#elif defined(__wasm_relaxed_simd__)
// Engines agree on this instruction only if the inputs are from 0 to 127.
enum { DOTS_BYTES = 1, INPUT_LEVELS = 63, INPUT_ZERO = 64, INTEGER_ROWS = 4, INTEGER_VECTORS = 2 };
typedef signed char Bytes __attribute__((vector_size(16)));
INLINE Bits dot(Bits sums, Bits inputs, Bits weights) {
  return (Bits)__builtin_wasm_relaxed_dot_i8x16_i7x16_add_s_i32x4((Bytes)weights, (Bytes)inputs, (Flags)sums);
}
#else
enum { DOTS_BYTES = 0, INPUT_LEVELS = 127, INPUT_ZERO = 0, INTEGER_ROWS = 4, INTEGER_VECTORS = 2 };
INLINE Bits dot(Bits sums, Bits inputs, Bits weights) {
  return sums + (Bits)wasm_i32x4_dot_i16x8((v128_t)inputs, (v128_t)weights);
}
#endif

typedef int16_t Shorts __attribute__((vector_size(4 * LANES)));
typedef uint16_t UnsignedShorts __attribute__((vector_size(4 * LANES)));

INLINE Flags larger_integers(Flags a, Flags b) {
  UNROLL for (int lane = 0; lane < LANES; lane++) a[lane] = a[lane] > b[lane] ? a[lane] : b[lane];
  return a;
}

// Bytes 0 and 2 of each lane, or bytes 1 and 3, as 16-bit numbers.
INLINE Bits bytes_as_shorts(Bits bytes, int odd) {
  return (Bits)((odd ? (Shorts)bytes : (Shorts)((UnsignedShorts)bytes << 8)) >> 8);
}
