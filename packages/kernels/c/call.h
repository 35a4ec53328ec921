// How a kernel gets its arguments, its share of the work and its scratch memory.
//
// A kernel reads its buffers, then its numbers, in the order in which the TypeScript beside it passes them. That code
// has checked every size. A call may be split into parts that run at once. Each part writes its own outputs, and no
// sum crosses parts, so results do not depend on how many there are.
#pragma once
#include <stddef.h>
#include <stdint.h>

#define MAX_BUFFERS 16

typedef struct {
  void *const *buffers; // NULL stands for an absent input.
  const double *numbers;
  ptrdiff_t part, parts;
  int out_of_memory;
} Call;

// The start of the array of doubles that describes a call. (offset, bytes) pairs follow, then the numbers.
// An offset counts from the start of the heap. 0 is an absent input, and -(i + 1) is buffer i of those outside the heap.
enum { HEAD_KERNEL, HEAD_PARTS, HEAD_BUFFERS, HEAD_NUMBERS, HEAD_LENGTH };

// From the host: 64-byte aligned memory for this thread, valid until it asks again, or NULL.
float *host_scratch(size_t floats);

#define KERNEL(name) __attribute__((noinline)) static void name##_kernel(Call *call)

typedef struct {
  ptrdiff_t begin, end;
} Range;

static inline void *next_buffer(Call *call) { return *call->buffers++; }
static inline double next_double(Call *call) { return *call->numbers++; }
static inline float next_float(Call *call) { return (float)next_double(call); }
static inline ptrdiff_t next_size(Call *call) { return (ptrdiff_t)next_double(call); }

// This part's share of `count` items, cut at multiples of `unit`.
static inline Range share(const Call *call, ptrdiff_t count, ptrdiff_t unit) {
  const int64_t units = (count + unit - 1) / unit;
  const ptrdiff_t begin = (ptrdiff_t)(units * call->part / call->parts) * unit;
  const ptrdiff_t end = (ptrdiff_t)(units * (call->part + 1) / call->parts) * unit;
  return (Range){begin < count ? begin : count, end < count ? end : count};
}

// A kernel that gets NULL returns at once, and its caller throws.
static inline float *scratch(Call *call, int64_t floats) {
  float *memory = floats < (1 << 30) ? host_scratch((size_t)floats + 1) : NULL;
  if (!memory) call->out_of_memory = 1;
  return memory;
}
