// The kernels as a wasm module that lives in the memory of tfjs's own. It must have no data segments.
#include "../call.h"

void run_kernel(int kernel, Call *call);

__attribute__((import_module("env"), import_name("scratch"))) float *imported_scratch(size_t floats);

float *host_scratch(size_t floats) { return imported_scratch(floats); }

// Returns whether there was enough memory.
__attribute__((export_name("run"))) int run(const double *description) {
  const int count = (int)description[HEAD_BUFFERS];
  void *buffers[MAX_BUFFERS];
  for (int i = 0; i < count; i++) buffers[i] = (void *)(uintptr_t)description[HEAD_LENGTH + 2 * i];
  Call call = {buffers, description + HEAD_LENGTH + 2 * count, 0, 1, 0};
  run_kernel((int)description[HEAD_KERNEL], &call);
  return !call.out_of_memory;
}
