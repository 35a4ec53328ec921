// Measures the processor's peak: its widest multiply-add, on registers alone, with no sum waiting for another.
//   peak THREADS    prints { "instruction", "perSecond" }, where a multiplication and an addition count as two
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#if defined(__AVX512VNNI__)
#define NAME "AVX-512 VNNI"
#define BYTES 64
#define PRODUCTS 64
#define ADD_PRODUCTS(sum, x) __asm__ volatile("vpdpbusd %1, %1, %0" : "+v"(sum) : "v"(x))
#elif defined(__AVXVNNI__)
#define NAME "AVX-VNNI"
#define BYTES 32
#define PRODUCTS 32
#define ADD_PRODUCTS(sum, x) __asm__ volatile("%{vex%} vpdpbusd %1, %1, %0" : "+x"(sum) : "x"(x))
#elif defined(__FMA__)
#ifdef __AVX512F__
#define NAME "AVX-512 FMA"
#define BYTES 64
#else
#define NAME "AVX2 FMA"
#define BYTES 32
#endif
#define PRODUCTS (BYTES / 4)
#define ADD_PRODUCTS(sum, x) __asm__ volatile("vfmadd231ps %1, %1, %0" : "+v"(sum) : "v"(x))
#elif defined(__ARM_FEATURE_DOTPROD)
#define NAME "NEON dot product"
#define BYTES 16
#define PRODUCTS 16
#define ADD_PRODUCTS(sum, x) __asm__ volatile("sdot %0.4s, %1.16b, %1.16b" : "+w"(sum) : "w"(x))
#elif defined(__aarch64__)
#define NAME "NEON FMA"
#define BYTES 16
#define PRODUCTS 4
#define ADD_PRODUCTS(sum, x) __asm__ volatile("fmla %0.4s, %1.4s, %1.4s" : "+w"(sum) : "w"(x))
#else
#error "This processor has no multiply-add that the benchmark knows."
#endif

typedef float Vector __attribute__((vector_size(BYTES)));

// The sums must outnumber the instructions in flight, and fit in the registers.
enum { SUMS = BYTES == 32 ? 14 : 24, STEPS = 10000000, TRIES = 20, MOST_THREADS = 64 };

static void *multiply(void *unused) {
  Vector sums[SUMS] = {0}, x = (Vector){0} + 0.3f;
  for (int step = 0; step < STEPS; step++) {
#pragma GCC unroll 24
    for (int at = 0; at < SUMS; at++) ADD_PRODUCTS(sums[at], x);
  }
  return NULL;
}

static double seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec + now.tv_nsec / 1e9;
}

int main(int count, char **args) {
  int threads = count == 2 ? atoi(args[1]) : 0;
  if (threads < 1 || threads > MOST_THREADS) return 1;
  pthread_t others[MOST_THREADS];
  double best = 0;
  for (int try = 0; try < TRIES; try++) {
    double began = seconds();
    for (int at = 1; at < threads; at++) {
      if (pthread_create(&others[at], NULL, multiply, NULL)) return 1;
    }
    multiply(NULL);
    for (int at = 1; at < threads; at++) pthread_join(others[at], NULL);
    double rate = 2.0 * PRODUCTS * SUMS * STEPS * threads / (seconds() - began);
    if (rate > best) best = rate;
  }
  printf("{ \"instruction\": \"%s\", \"perSecond\": %.0f }\n", NAME, best);
}
