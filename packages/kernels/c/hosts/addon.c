// The kernels as a Node-API addon. It works in place on the heap of tfjs's wasm backend.
#define NAPI_VERSION 8
#include "../call.h"
#include "pool.h"
#include <node_api.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <xmmintrin.h>

typedef void Kernels(int kernel, Call *call);
Kernels run_kernel_avx2, run_kernel_avx512;

enum { NO_VECTORS, AVX2, AVX512 };

// The sanitizer build gives each buffer an allocation of its exact size, so that any step outside is seen.
#ifdef VTG_SANITIZE
enum { ISOLATE = 1 };
#else
enum { ISOLATE = 0 };
#endif

static pthread_key_t scratch_owner;
static pthread_once_t scratch_once = PTHREAD_ONCE_INIT;

static void create_scratch_owner(void) { pthread_key_create(&scratch_owner, free); }

float *host_scratch(size_t floats) {
  static _Thread_local void *memory;
  static _Thread_local size_t capacity;
  if (ISOLATE || floats > capacity) {
    free(memory);
    if (posix_memalign(&memory, 64, floats * sizeof(float)) != 0) memory = NULL;
    capacity = memory ? floats : 0;
    pthread_once(&scratch_once, create_scratch_owner);
    pthread_setspecific(scratch_owner, memory);
  }
  return memory;
}

static int best_level(void) {
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return NO_VECTORS;
  return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") ? AVX512 : AVX2;
}

typedef struct {
  Kernels *kernels;
  int kernel;
  void *buffers[MAX_BUFFERS];
  const double *numbers;
  atomic_int out_of_memory;
} Job;

static void run_part(void *argument, int part, int parts) {
  Job *job = argument;
  Call call = {job->buffers, job->numbers, part, parts, 0};
  // Subnormal results are slow on many processors, and mean nothing in training.
  const unsigned control = _mm_getcsr();
  _mm_setcsr(control | _MM_FLUSH_ZERO_ON);
  job->kernels(job->kernel, &call);
  _mm_setcsr(control);
  if (call.out_of_memory) job->out_of_memory = 1;
}

static int within(double value, double low, double high) { return value >= low && value <= high; }

static int is_sound(const double *description, size_t length, size_t heap_bytes) {
  if (length < HEAD_LENGTH || !within(description[HEAD_KERNEL], 0, 255)) return 0;
  const double count = description[HEAD_BUFFERS];
  if (!within(description[HEAD_PARTS], 1, MAX_THREADS) || !within(count, 0, MAX_BUFFERS)) return 0;
  if (!within(description[HEAD_NUMBERS], 0, (double)length - HEAD_LENGTH - 2 * count)) return 0;
  for (int i = 0; i < (int)count; i++) {
    const double offset = description[HEAD_LENGTH + 2 * i], bytes = description[HEAD_LENGTH + 2 * i + 1];
    if (!within(offset, 0, heap_bytes) || !within(bytes, 0, heap_bytes - offset) || (size_t)offset % 4 != 0) return 0;
  }
  return 1;
}

static int read_array(napi_env env, napi_value array, napi_typedarray_type wanted, void **data, size_t *length) {
  napi_typedarray_type type;
  return napi_get_typedarray_info(env, array, &type, length, data, NULL, NULL) == napi_ok && type == wanted;
}

// run(heap: Uint8Array, description: Float64Array, level: number) returns whether there was enough memory.
static napi_value run(napi_env env, napi_callback_info info) {
  napi_value arguments[3], result = NULL;
  size_t given = 3, heap_bytes, length;
  void *heap, *doubles;
  int32_t level;
  if (napi_get_cb_info(env, info, &given, arguments, NULL, NULL) != napi_ok ||
      !read_array(env, arguments[0], napi_uint8_array, &heap, &heap_bytes) ||
      !read_array(env, arguments[1], napi_float64_array, &doubles, &length) ||
      napi_get_value_int32(env, arguments[2], &level) != napi_ok || !within(level, AVX2, best_level()) ||
      !is_sound(doubles, length, heap_bytes)) {
    napi_throw_range_error(env, NULL, "The native kernels refused a call that is malformed or leaves the heap.");
    return NULL;
  }

  const double *description = doubles, *extents = description + HEAD_LENGTH;
  const int count = (int)description[HEAD_BUFFERS];
  Job job = {.kernels = level == AVX512 ? run_kernel_avx512 : run_kernel_avx2,
             .kernel = (int)description[HEAD_KERNEL],
             .numbers = extents + 2 * count};
  for (int i = 0; i < count; i++) {
    const size_t offset = (size_t)extents[2 * i], bytes = (size_t)extents[2 * i + 1];
    if (offset) job.buffers[i] = ISOLATE ? memcpy(malloc(bytes), (char *)heap + offset, bytes) : (char *)heap + offset;
  }
  run_parts(run_part, &job, (int)description[HEAD_PARTS]);
  for (int i = 0; ISOLATE && i < count; i++) {
    if (job.buffers[i]) memcpy((char *)heap + (size_t)extents[2 * i], job.buffers[i], (size_t)extents[2 * i + 1]);
    free(job.buffers[i]);
  }
  napi_get_boolean(env, !job.out_of_memory, &result);
  return result;
}

NAPI_MODULE_INIT() {
  napi_value function, level;
  if (napi_create_function(env, "run", NAPI_AUTO_LENGTH, run, NULL, &function) != napi_ok ||
      napi_create_int32(env, best_level(), &level) != napi_ok ||
      napi_set_named_property(env, exports, "run", function) != napi_ok ||
      napi_set_named_property(env, exports, "level", level) != napi_ok) {
    return NULL;
  }
  return exports;
}
