// One call of a native kernel: checking its description, and running it on the pool. Nothing here knows of Node.
#pragma once
#include "../call.h"

typedef struct {
  char *data;
  size_t bytes;
} Memory;

// The kernels as compiled for one set of instructions.
typedef struct {
  const char *family, *label;
  void (*run_kernel)(int kernel, Call *call);
} Build;

// The builds that this processor can run, slowest first. Returns how many there are.
enum { MAX_BUILDS = 8 };
int find_builds(Build builds[MAX_BUILDS]);

// The names in kernel-list.h, each followed by a space.
extern const char KERNEL_NAMES[];

typedef struct {
  const double *description; // See call.h.
  size_t length;
  Memory heap, outside[MAX_BUFFERS];
  size_t outside_count;
  int32_t threads; // The most that may run the parts, or 0 for no limit but MAX_THREADS.
} Request;

typedef enum { DONE, OUT_OF_MEMORY, MALFORMED } Outcome;

Outcome run_request(const Build *build, const Request *request);
