#include "processor.h"

#ifdef __aarch64__
#include "platform.h"

Features find_features(void) { return (Features){.neon = 1, .dotprod = system_has_dot_product()}; }
#else
#include <cpuid.h>

typedef struct {
  unsigned eax, ebx, ecx, edx;
} Leaf;

// All zeros if the processor does not know the leaf.
static Leaf ask(unsigned number, unsigned subleaf) {
  Leaf leaf = {0};
  __get_cpuid_count(number, subleaf, &leaf.eax, &leaf.ebx, &leaf.ecx, &leaf.edx);
  return leaf;
}

static int bit(unsigned word, int place) { return word >> place & 1; }

// The kinds of register that the system saves when it changes threads, as bits of XCR0.
enum { SAVES_AVX = 0x06, SAVES_AVX512 = 0xe6 };

static unsigned saved_registers(void) {
  unsigned low, high;
  __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
  return low;
}

Features find_features(void) {
  const Leaf basic = ask(1, 0), extended = ask(7, 0);
  const int has_xgetbv = bit(basic.ecx, 27), has_avx = bit(basic.ecx, 28);
  const unsigned saved = has_xgetbv && has_avx ? saved_registers() : 0;
  Features has = {0};
  if ((saved & SAVES_AVX) != SAVES_AVX) return has;
  has.fma = bit(basic.ecx, 12);
  has.avx2 = bit(extended.ebx, 5);
  has.avxvnni = extended.eax >= 1 && bit(ask(7, 1).eax, 4);
  // macOS sets these bits only after a thread's first AVX-512 instruction, so an Intel Mac gets AVX2.
  if ((saved & SAVES_AVX512) != SAVES_AVX512) return has;
  has.avx512f = bit(extended.ebx, 16);
  has.avx512dq = bit(extended.ebx, 17);
  has.avx512bw = bit(extended.ebx, 30);
  has.avx512vl = bit(extended.ebx, 31);
  has.avx512vnni = bit(extended.ecx, 11);
  return has;
}
#endif
