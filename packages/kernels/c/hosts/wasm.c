// The kernels as a wasm module that lives in the memory of tfjs's own, so it must have no static data. Each thread has
// its own instance of it.
#include "../call.h"

void run_kernel(int kernel, Call *call);

// One part of a call. src/runtime/wasm-host.ts writes and reads these.
typedef struct {
  const double *description;
  ptrdiff_t part;
  float *scratch; // NULL stands for the thread's own.
  size_t floats;  // Before the run, the size of the scratch memory. After it, 0, or the size that the part needs.
} Task;

// This address space makes it a wasm global: it belongs to the instance, and takes no memory.
static Task *__attribute__((address_space(1))) current;

// Only the calling thread can allocate, so a part that needs more memory stops, and is run again with it.
float *host_scratch(size_t floats) {
  if (floats <= current->floats) return current->scratch;
  current->scratch = NULL, current->floats = floats;
  return NULL;
}

__attribute__((export_name("run"))) void run(Task *task, float *own_scratch) {
  const double *description = task->description;
  const int count = (int)description[HEAD_BUFFERS];
  void *buffers[MAX_BUFFERS];
  for (int i = 0; i < count; i++) buffers[i] = (void *)(uintptr_t)description[HEAD_LENGTH + 2 * i];
  Call call = {.buffers = buffers,
               .numbers = description + HEAD_LENGTH + 2 * count,
               .part = task->part,
               .parts = (ptrdiff_t)description[HEAD_PARTS]};
  if (!task->scratch) task->scratch = own_scratch;
  current = task;
  run_kernel((int)description[HEAD_KERNEL], &call);
  if (!call.out_of_memory) task->floats = 0;
  else if (task->scratch) task->floats = SIZE_MAX; // It needs so much that it did not even ask.
}
