#include "job.h"
#include "platform.h"
#include "pool.h"
#include "processor.h"
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

// The sanitizer build gives each buffer an allocation of its exact size, so that any step outside is seen.
#ifdef VTG_SANITIZE
enum { ISOLATE = 1 };
#else
enum { ISOLATE = 0 };
#endif

// The build script defines BUILDS, as one BUILD(function, family, label, condition) for each that it compiled.
#define BUILD(function, family, label, condition) void function(int kernel, Call *call);
BUILDS
#undef BUILD

int find_builds(Build builds[MAX_BUILDS]) {
  const Features has = find_features();
  int count = 0;
#define BUILD(function, family, label, condition) if (condition) builds[count++] = (Build){#family, #label, function};
  BUILDS
#undef BUILD
  return count;
}

const char KERNEL_NAMES[] =
#define LISTED(name) #name " "
#include "../kernel-list.h"
#undef LISTED
    ;

float *host_scratch(size_t floats) {
  static _Thread_local float *memory;
  static _Thread_local size_t capacity;
  if (ISOLATE || floats > capacity) {
    memory = renew_thread_memory(floats * sizeof(float));
    capacity = memory ? floats : 0;
  }
  return memory;
}

typedef struct {
  const Build *build;
  int kernel;
  void *buffers[MAX_BUFFERS];
  const double *numbers;
  atomic_int out_of_memory;
} Job;

static void run_part(void *argument, int part, int parts) {
  Job *job = argument;
  Call call = {.buffers = job->buffers, .numbers = job->numbers, .part = part, .parts = parts};
  // Subnormal results are slow on many processors, and mean nothing in training.
  const FloatMode mode = float_mode();
  set_float_mode(mode | FLUSH_TO_ZERO);
  job->build->run_kernel(job->kernel, &call);
  set_float_mode(mode);
  if (call.out_of_memory) job->out_of_memory = 1;
}

static int within(double value, double low, double high) { return value >= low && value <= high; }

static int has_sound_head(const double *description, size_t length) {
  if (length < HEAD_LENGTH || !within(description[HEAD_KERNEL], 0, 255)) return 0;
  const double count = description[HEAD_BUFFERS];
  if (!within(description[HEAD_PARTS], 1, MAX_PARTS) || !within(count, 0, MAX_BUFFERS)) return 0;
  return within(description[HEAD_NUMBERS], 0, (double)length - HEAD_LENGTH - 2 * count);
}

// Sets `start`, and returns whether the buffer is aligned and lies in the memory that was given.
static int locate(const Request *request, double offset, double bytes, void **start) {
  Memory memory = request->heap;
  if (within(-offset, 1, request->outside_count)) {
    memory = request->outside[(size_t)-offset - 1];
    *start = memory.bytes ? memory.data : (void *)request; // An empty input is not an absent one.
  } else if (within(offset, 0, memory.bytes)) {
    *start = offset ? memory.data + (size_t)offset : NULL;
    memory.bytes -= (size_t)offset;
  } else return 0;
  return within(bytes, 0, memory.bytes) && (uintptr_t)*start % 4 == 0;
}

Outcome run_request(const Build *build, const Request *request) {
  const double *description = request->description;
  if (!has_sound_head(description, request->length) || !within(request->threads, 0, MAX_THREADS)) return MALFORMED;
  const double *extents = description + HEAD_LENGTH;
  const int count = (int)description[HEAD_BUFFERS];
  void *starts[MAX_BUFFERS];
  for (int i = 0; i < count; i++) if (!locate(request, extents[2 * i], extents[2 * i + 1], &starts[i])) return MALFORMED;

  Job job = {.build = build, .kernel = (int)description[HEAD_KERNEL], .numbers = extents + 2 * count};
  for (int i = 0; i < count; i++) {
    const size_t bytes = (size_t)extents[2 * i + 1];
    job.buffers[i] = ISOLATE && starts[i] ? memcpy(malloc(bytes), starts[i], bytes) : starts[i];
  }
  run_parts(run_part, &job, (int)description[HEAD_PARTS], request->threads ? request->threads : MAX_THREADS);
  for (int i = 0; ISOLATE && i < count; i++) {
    if (extents[2 * i] > 0) memcpy(starts[i], job.buffers[i], (size_t)extents[2 * i + 1]);
    free(job.buffers[i]);
  }
  return job.out_of_memory ? OUT_OF_MEMORY : DONE;
}
