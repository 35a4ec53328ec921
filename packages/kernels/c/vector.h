// One SIMD vector type for wasm, NEON, AVX2 and AVX-512. A kernel asks for a property below, and never infers one from LANES.
#pragma once
#include <stddef.h>
#include <stdint.h>

// LANES: the floats in a vector. REGISTERS: the vectors that a loop can keep out of memory.
// HAS_FMA: a * b + c is one instruction. HAS_PREFETCH: a line of memory can be asked for before it is needed.
#if defined(__wasm_simd128__)
#include <wasm_simd128.h>
#define ISA_WASM 1
#define LANES 4
#define REGISTERS 16 // The engine decides. This is what it has on x64.
#define HAS_FMA 0
#define HAS_PREFETCH 0
#elif defined(__aarch64__)
#include <arm_neon.h>
#define ISA_NEON 1
#define LANES 4
#define REGISTERS 32
#define HAS_FMA 1
#define HAS_PREFETCH 1
#elif defined(__AVX512F__)
#include <immintrin.h>
#define ISA_AVX512 1
#define LANES 16
#define REGISTERS 32
#define HAS_FMA 1
#define HAS_PREFETCH 1
#elif defined(__AVX2__)
#include <immintrin.h>
#define ISA_AVX2 1
#define LANES 8
#define REGISTERS 16
#define HAS_FMA 1
#define HAS_PREFETCH 1
#else
#error "The kernels need wasm SIMD, NEON, AVX2 or AVX-512."
#endif

#define INLINE static inline __attribute__((always_inline))

// Given a count, clang unrolls before inlining has made the bounds constant, and a tile's sums then stay in memory.
#ifdef __clang__
#define UNROLL _Pragma("clang loop unroll(full)")
#define NO_UNROLL _Pragma("clang loop unroll(disable)")
#else
#define UNROLL _Pragma("GCC unroll 16")
#define NO_UNROLL _Pragma("GCC unroll 1")
#endif

typedef ptrdiff_t Size;
typedef float Vec __attribute__((vector_size(4 * LANES)));
typedef float UnalignedVec __attribute__((vector_size(4 * LANES), aligned(4), may_alias));
typedef int32_t Flags __attribute__((vector_size(4 * LANES))); // The result of a comparison: -1 or 0 in each lane.
typedef uint32_t Bits __attribute__((vector_size(4 * LANES)));

INLINE Size least(Size a, Size b) { return a < b ? a : b; }
INLINE Size round_up(Size n, Size unit) { return (n + unit - 1) / unit * unit; }

INLINE Vec splat(float x) { return x - (Vec){0}; }
INLINE Vec choose(Flags where, Vec yes, Vec no) { return (Vec)((where & (Flags)yes) | (~where & (Flags)no)); }
INLINE Vec only(Flags where, Vec x) { return (Vec)(where & (Flags)x); }
INLINE Vec absolute(Vec x) { return (Vec)((Bits)x & 0x7fffffffu); }

INLINE Flags lane_numbers(void) {
  Flags numbers = {0};
  UNROLL for (int lane = 0; lane < LANES; lane++) numbers[lane] = lane;
  return numbers;
}

INLINE Flags first_lanes(Size count) { return lane_numbers() < (int32_t)least(count, LANES); }

INLINE Vec load_all(const float *from) { return *(const UnalignedVec *)from; }
INLINE void store_all(float *to, Vec x) { *(UnalignedVec *)to = x; }

// Sanitizers do not see masked instructions, so their build takes the lane-by-lane form too.
#if ISA_WASM || ISA_NEON || defined(VTG_SANITIZE)
INLINE Vec load_first(const float *from, Size count) {
  Vec x = {0};
  UNROLL for (int lane = 0; lane < LANES; lane++) if (lane < count) x[lane] = from[lane];
  return x;
}
INLINE void store_first(float *to, Size count, Vec x) {
  UNROLL for (int lane = 0; lane < LANES; lane++) if (lane < count) to[lane] = x[lane];
}
#elif ISA_AVX2
INLINE Vec load_first(const float *from, Size count) { return _mm256_maskload_ps(from, (__m256i)first_lanes(count)); }
INLINE void store_first(float *to, Size count, Vec x) { _mm256_maskstore_ps(to, (__m256i)first_lanes(count), x); }
#else
INLINE Vec load_first(const float *from, Size count) { return _mm512_maskz_loadu_ps((1u << count) - 1, from); }
INLINE void store_first(float *to, Size count, Vec x) { _mm512_mask_storeu_ps(to, (1u << count) - 1, x); }
#endif

// Touch no more than `left` floats, so one loop serves a row of any length. Missing lanes read as 0.
INLINE Vec load(const float *from, Size left) {
  return __builtin_expect(left >= LANES, 1) ? load_all(from) : load_first(from, left);
}
INLINE void store(float *to, Size left, Vec x) {
  if (__builtin_expect(left >= LANES, 1)) store_all(to, x);
  else store_first(to, left, x);
}

#if ISA_WASM
INLINE Vec larger(Vec a, Vec b) { return (Vec)wasm_f32x4_pmax((v128_t)a, (v128_t)b); }
INLINE Vec square_root(Vec x) { return (Vec)wasm_f32x4_sqrt((v128_t)x); }
INLINE float sum_lanes(Vec x) { return (x[0] + x[2]) + (x[1] + x[3]); }
#elif ISA_NEON
INLINE Vec larger(Vec a, Vec b) { return vmaxq_f32(a, b); }
INLINE Vec square_root(Vec x) { return vsqrtq_f32(x); }
INLINE float sum_lanes(Vec x) { return vaddvq_f32(x); }
#elif ISA_AVX2
INLINE Vec larger(Vec a, Vec b) { return _mm256_max_ps(a, b); }
INLINE Vec square_root(Vec x) { return _mm256_sqrt_ps(x); }
INLINE float sum_lanes(Vec x) {
  const __m128 half = _mm256_castps256_ps128(x) + _mm256_extractf128_ps(x, 1);
  return (half[0] + half[2]) + (half[1] + half[3]);
}
#else
INLINE Vec larger(Vec a, Vec b) { return _mm512_max_ps(a, b); }
INLINE Vec square_root(Vec x) { return _mm512_sqrt_ps(x); }
INLINE float sum_lanes(Vec x) { return _mm512_reduce_add_ps(x); }
#endif

// For transposing. `load_quads` fills each of the first `quads` groups of four lanes from its own row. Within each group,
// the weaves give a0 b0 a1 b1 and a2 b2 a3 b3.
#if ISA_WASM
INLINE Vec weave_low(Vec a, Vec b) { return __builtin_shufflevector(a, b, 0, 4, 1, 5); }
INLINE Vec weave_high(Vec a, Vec b) { return __builtin_shufflevector(a, b, 2, 6, 3, 7); }
INLINE Vec load_quads(const float *from, Size stride, int quads) { return (void)stride, (void)quads, load_all(from); }
#elif ISA_NEON
INLINE Vec weave_low(Vec a, Vec b) { return vzip1q_f32(a, b); }
INLINE Vec weave_high(Vec a, Vec b) { return vzip2q_f32(a, b); }
INLINE Vec load_quads(const float *from, Size stride, int quads) { return (void)stride, (void)quads, load_all(from); }
#elif ISA_AVX2
INLINE Vec weave_low(Vec a, Vec b) { return _mm256_unpacklo_ps(a, b); }
INLINE Vec weave_high(Vec a, Vec b) { return _mm256_unpackhi_ps(a, b); }
INLINE Vec load_quads(const float *from, Size stride, int quads) {
  Vec x = _mm256_castps128_ps256(_mm_loadu_ps(from));
  if (quads > 1) x = _mm256_insertf128_ps(x, _mm_loadu_ps(from + stride), 1);
  return x;
}
#else
INLINE Vec weave_low(Vec a, Vec b) { return _mm512_unpacklo_ps(a, b); }
INLINE Vec weave_high(Vec a, Vec b) { return _mm512_unpackhi_ps(a, b); }
INLINE Vec load_quads(const float *from, Size stride, int quads) {
  Vec x = _mm512_castps128_ps512(_mm_loadu_ps(from));
  if (quads > 1) x = _mm512_insertf32x4(x, _mm_loadu_ps(from + stride), 1);
  if (quads > 2) x = _mm512_insertf32x4(x, _mm_loadu_ps(from + 2 * stride), 2);
  if (quads > 3) x = _mm512_insertf32x4(x, _mm_loadu_ps(from + 3 * stride), 3);
  return x;
}
#endif

INLINE float largest_lane(Vec x) {
  float top = x[0];
  UNROLL for (int lane = 1; lane < LANES; lane++) top = x[lane] > top ? x[lane] : top;
  return top;
}
