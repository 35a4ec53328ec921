// A thread pool for kernels that last microseconds: an idle worker spins for a moment before it sleeps, and parts go
// to whichever thread asks first, so the caller never waits for a worker to wake.
#include "pool.h"
#include <immintrin.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>
#include <time.h>

#define SPIN_NANOSECONDS 300000

static struct {
  pthread_mutex_t owner, sleep; // `owner` is held by the JavaScript thread that is using the pool.
  pthread_cond_t wake;
  int workers;
  Task *task;
  void *argument;
  int parts;
  atomic_int unclaimed, unfinished, sleepers;
} pool = {.owner = PTHREAD_MUTEX_INITIALIZER, .sleep = PTHREAD_MUTEX_INITIALIZER, .wake = PTHREAD_COND_INITIALIZER};

static int64_t nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

// The task cannot change while a claimed part is unfinished, so it is read only after the claim.
static void work_off_parts(void) {
  for (int left = pool.unclaimed; left > 0;) {
    if (!atomic_compare_exchange_weak(&pool.unclaimed, &left, left - 1)) continue;
    pool.task(pool.argument, pool.parts - left, pool.parts);
    pool.unfinished--;
    left = pool.unclaimed;
  }
}

static void wait_for_work(void) {
  for (const int64_t until = nanoseconds() + SPIN_NANOSECONDS; nanoseconds() < until; sched_yield()) {
    for (int spin = 0; spin < 64; spin++, _mm_pause()) if (pool.unclaimed > 0) return;
  }
  pthread_mutex_lock(&pool.sleep);
  pool.sleepers++;
  if (pool.unclaimed == 0) pthread_cond_wait(&pool.wake, &pool.sleep);
  pool.sleepers--;
  pthread_mutex_unlock(&pool.sleep);
}

static void *worker(void *unused) {
  sigset_t signals;
  sigfillset(&signals);
  pthread_sigmask(SIG_BLOCK, &signals, NULL);
  for (;; work_off_parts()) wait_for_work();
  return unused;
}

void run_parts(Task *task, void *argument, int parts) {
  if (parts == 1 || pthread_mutex_trylock(&pool.owner) != 0) {
    task(argument, 0, 1);
    return;
  }
  for (pthread_t thread; pool.workers < parts - 1 && pthread_create(&thread, NULL, worker, NULL) == 0; pool.workers++) {
    pthread_detach(thread);
  }
  pool.task = task, pool.argument = argument, pool.parts = parts;
  pool.unfinished = parts;
  pool.unclaimed = parts;
  if (pool.sleepers > 0) {
    pthread_mutex_lock(&pool.sleep);
    for (int i = 1; i < parts; i++) pthread_cond_signal(&pool.wake);
    pthread_mutex_unlock(&pool.sleep);
  }
  work_off_parts();
  for (unsigned spin = 1; pool.unfinished > 0; spin++) spin % 256 ? _mm_pause() : (void)sched_yield();
  pthread_mutex_unlock(&pool.owner);
}
