// What the addon needs of the processor itself, on x64 and on Arm.
#pragma once
#include <stdint.h>

// Named as the compiler's flags are. scripts/native-builds.mjs says which of them each build needs.
typedef struct {
  int avx2, fma, avxvnni, avx512f, avx512dq, avx512bw, avx512vl, avx512vnni;
  int neon, dotprod;
} Features;

// The instructions that this processor has, and whose registers the system saves.
Features find_features(void);

#ifdef __aarch64__
typedef uint64_t FloatMode;
enum { FLUSH_TO_ZERO = 1 << 24 };

static inline FloatMode float_mode(void) {
  FloatMode mode;
  __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
  return mode;
}
static inline void set_float_mode(FloatMode mode) { __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory"); }
static inline void spin_once(void) { __asm__ volatile("isb"); } // `yield` takes no time on most cores.
#else
#include <xmmintrin.h>
typedef unsigned FloatMode;
enum { FLUSH_TO_ZERO = _MM_FLUSH_ZERO_ON };

static inline FloatMode float_mode(void) { return _mm_getcsr(); }
static inline void set_float_mode(FloatMode mode) { _mm_setcsr(mode); }
static inline void spin_once(void) { __asm__ volatile("pause"); }
#endif
