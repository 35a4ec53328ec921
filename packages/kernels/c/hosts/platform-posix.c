// platform.h for Linux and macOS.
#define _GNU_SOURCE
#include "platform.h"
#include <dlfcn.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

void lock(Lock *mutex) { pthread_mutex_lock(mutex); }
int try_lock(Lock *mutex) { return pthread_mutex_trylock(mutex) == 0; }
void unlock(Lock *mutex) { pthread_mutex_unlock(mutex); }
void sleep_until(Condition *condition, Lock *mutex) { pthread_cond_wait(condition, mutex); }
void wake_one(Condition *condition) { pthread_cond_signal(condition); }

// Node unloads an addon when the worker thread that loaded it ends.
static void stay_loaded(void) {
  Dl_info addon;
  if (dladdr((void *)stay_loaded, &addon)) dlopen(addon.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

static void *run_thread(void *body) {
  sigset_t signals;
  sigfillset(&signals);
  pthread_sigmask(SIG_BLOCK, &signals, NULL);
  ((void (*)(void))body)();
  return NULL;
}

int start_thread(void (*body)(void)) {
  pthread_t thread;
  stay_loaded();
  if (pthread_create(&thread, NULL, run_thread, (void *)body) != 0) return 0;
  pthread_detach(thread);
  return 1;
}

void yield_thread(void) { sched_yield(); }

int64_t nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

static pthread_key_t memory_key;
static int has_memory_key;

static void create_memory_key(void) {
  stay_loaded(); // Or each new load would use up a key.
  has_memory_key = pthread_key_create(&memory_key, free) == 0;
}

void *renew_thread_memory(size_t bytes) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, create_memory_key);
  if (!has_memory_key) return NULL;
  void *memory;
  free(pthread_getspecific(memory_key));
  if (posix_memalign(&memory, 64, bytes) != 0) memory = NULL;
  pthread_setspecific(memory_key, memory);
  return memory;
}

void *map_file(const char *path, size_t bytes) {
  const int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0) return NULL;
  struct stat status;
  const int is_long_enough = fstat(file, &status) == 0 && (size_t)status.st_size >= bytes;
  void *memory = is_long_enough ? mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE, file, 0) : MAP_FAILED;
  close(file);
  return memory == MAP_FAILED ? NULL : memory;
}

void unmap_file(void *memory, size_t bytes) { munmap(memory, bytes); }

#if defined(__aarch64__) && defined(__APPLE__)
int system_has_dot_product(void) { return 1; } // Every Mac with an Arm processor has it.
#elif defined(__aarch64__)
#include <sys/auxv.h>
int system_has_dot_product(void) { return (getauxval(AT_HWCAP) & HWCAP_ASIMDDP) != 0; }
#endif
