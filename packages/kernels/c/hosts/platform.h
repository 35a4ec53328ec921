// All that the addon needs of the operating system. platform-posix.c serves Linux and macOS, and platform-windows.c Windows.
#pragma once
#include <stddef.h>
#include <stdint.h>

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
typedef SRWLOCK Lock;
typedef CONDITION_VARIABLE Condition;
#define NEW_LOCK SRWLOCK_INIT
#define NEW_CONDITION CONDITION_VARIABLE_INIT
#else
#include <pthread.h>
typedef pthread_mutex_t Lock;
typedef pthread_cond_t Condition;
#define NEW_LOCK PTHREAD_MUTEX_INITIALIZER
#define NEW_CONDITION PTHREAD_COND_INITIALIZER
#endif

void lock(Lock *mutex);
int try_lock(Lock *mutex); // Returns whether it got the lock.
void unlock(Lock *mutex);
void sleep_until(Condition *condition, Lock *mutex); // It may also wake for no reason.
void wake_one(Condition *condition);

// Starts a thread that lasts as long as the process, and keeps the addon loaded for it. Returns whether it started.
int start_thread(void (*body)(void));
void yield_thread(void);
int64_t nanoseconds(void); // Of a clock that never goes back.

// This thread's memory, of `bytes` at a multiple of 64, or NULL. It is freed by the next call, or when the thread ends.
void *renew_thread_memory(size_t bytes);

// The first `bytes` of a file, or NULL if it has fewer or cannot be mapped. `path` is UTF-8. A write changes only this
// process's copy of a page: with read-only pages, a stray write from JavaScript would end the process.
void *map_file(const char *path, size_t bytes);
void unmap_file(void *memory, size_t bytes);

#ifdef __aarch64__
int system_has_dot_product(void); // On Arm, only the system may ask the processor what it has.
#endif
