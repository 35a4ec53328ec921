// platform.h for Windows.
#include "platform.h"
#include <malloc.h>
#include <stdlib.h>

void lock(Lock *mutex) { AcquireSRWLockExclusive(mutex); }
int try_lock(Lock *mutex) { return TryAcquireSRWLockExclusive(mutex) != 0; }
void unlock(Lock *mutex) { ReleaseSRWLockExclusive(mutex); }
void sleep_until(Condition *condition, Lock *mutex) { SleepConditionVariableSRW(condition, mutex, INFINITE, 0); }
void wake_one(Condition *condition) { WakeConditionVariable(condition); }

// Node unloads an addon when the worker thread that loaded it ends.
static void stay_loaded(void) {
  HMODULE addon;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_PIN | GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, (void *)stay_loaded, &addon);
}

static DWORD WINAPI run_thread(void *body) {
  ((void (*)(void))body)();
  return 0;
}

int start_thread(void (*body)(void)) {
  stay_loaded();
  const HANDLE thread = CreateThread(NULL, 0, run_thread, (void *)body, 0, NULL);
  if (thread) CloseHandle(thread);
  return thread != NULL;
}

void yield_thread(void) { SwitchToThread(); }

int64_t nanoseconds(void) {
  LARGE_INTEGER ticks, per_second;
  QueryPerformanceCounter(&ticks);
  QueryPerformanceFrequency(&per_second);
  return (int64_t)(ticks.QuadPart * (1e9 / per_second.QuadPart));
}

static DWORD memory_key;

static void WINAPI free_thread_memory(void *memory) { _aligned_free(memory); }

static BOOL WINAPI create_memory_key(INIT_ONCE *once, void *parameter, void **context) {
  stay_loaded(); // Windows calls `free_thread_memory` when a thread ends.
  memory_key = FlsAlloc(free_thread_memory);
  return memory_key != FLS_OUT_OF_INDEXES;
}

void *renew_thread_memory(size_t bytes) {
  static INIT_ONCE once = INIT_ONCE_STATIC_INIT;
  if (!InitOnceExecuteOnce(&once, create_memory_key, NULL, NULL)) return NULL;
  _aligned_free(FlsGetValue(memory_key));
  void *memory = _aligned_malloc(bytes, 64);
  FlsSetValue(memory_key, memory);
  return memory;
}

static HANDLE open_to_read(const char *path) {
  const int length = MultiByteToWideChar(CP_UTF8, 0, path, -1, NULL, 0);
  wchar_t *wide = length > 0 ? malloc(length * sizeof(wchar_t)) : NULL;
  if (!wide) return INVALID_HANDLE_VALUE;
  MultiByteToWideChar(CP_UTF8, 0, path, -1, wide, length);
  const DWORD sharing = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
  const HANDLE file = CreateFileW(wide, GENERIC_READ, sharing, NULL, OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL, NULL);
  free(wide);
  return file;
}

void *map_file(const char *path, size_t bytes) {
  const HANDLE file = open_to_read(path);
  if (file == INVALID_HANDLE_VALUE) return NULL;
  const HANDLE mapping = CreateFileMappingW(file, NULL, PAGE_WRITECOPY, 0, 0, NULL);
  CloseHandle(file);
  if (!mapping) return NULL;
  void *memory = MapViewOfFile(mapping, FILE_MAP_COPY, 0, 0, bytes); // It fails if the file is shorter.
  CloseHandle(mapping);
  return memory;
}

void unmap_file(void *memory, size_t bytes) { UnmapViewOfFile(memory); }

#ifdef __aarch64__
// PF_ARM_V82_DP_INSTRUCTIONS_AVAILABLE, which older headers lack.
int system_has_dot_product(void) { return IsProcessorFeaturePresent(43) != 0; }
#endif
