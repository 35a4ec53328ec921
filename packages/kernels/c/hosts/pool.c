// A thread pool for kernels that last microseconds: an idle worker spins for a moment before it sleeps, and parts go
// to whichever thread asks first, so the caller never waits for a worker to wake.
#include "pool.h"
#include "platform.h"
#include "processor.h"
#include <stdatomic.h>

#define SPIN_NANOSECONDS 300000

static struct {
  Lock owner, sleep; // `owner` is held by the JavaScript thread that is using the pool.
  Condition wake;
  int workers;
  Task *task;
  void *argument;
  int parts;
  atomic_int unclaimed, unfinished, sleepers;
  atomic_int numbered, threads; // Workers count from 1. Those from `threads` on are left from a call that allowed more.
} pool = {.owner = NEW_LOCK, .sleep = NEW_LOCK, .wake = NEW_CONDITION};

// The task cannot change while a claimed part is unfinished, so it is read only after the claim.
static void work_off_parts(void) {
  for (int left = pool.unclaimed; left > 0;) {
    if (!atomic_compare_exchange_weak(&pool.unclaimed, &left, left - 1)) continue;
    pool.task(pool.argument, pool.parts - left, pool.parts);
    pool.unfinished--;
    left = pool.unclaimed;
  }
}

static int has_work(int worker) { return pool.unclaimed > 0 && worker < pool.threads; }

static void wait_for_work(int worker) {
  for (const int64_t until = nanoseconds() + SPIN_NANOSECONDS; nanoseconds() < until; yield_thread()) {
    for (int spin = 0; spin < 64; spin++, spin_once()) if (has_work(worker)) return;
  }
  lock(&pool.sleep);
  pool.sleepers++;
  if (!has_work(worker)) sleep_until(&pool.wake, &pool.sleep);
  pool.sleepers--;
  unlock(&pool.sleep);
}

static void worker(void) {
  for (const int number = ++pool.numbered;; wait_for_work(number)) if (has_work(number)) work_off_parts();
}

void run_parts(Task *task, void *argument, int parts, int threads) {
  const int helpers = (parts < threads ? parts : threads) - 1;
  if (helpers == 0 || !try_lock(&pool.owner)) {
    task(argument, 0, 1);
    return;
  }
  while (pool.workers < helpers && start_thread(worker)) pool.workers++;
  pool.task = task, pool.argument = argument, pool.parts = parts, pool.threads = threads;
  pool.unfinished = parts;
  pool.unclaimed = parts;
  if (pool.sleepers > 0) {
    lock(&pool.sleep);
    for (int i = pool.workers < threads ? helpers : pool.workers; i > 0; i--) wake_one(&pool.wake);
    unlock(&pool.sleep);
  }
  work_off_parts();
  for (unsigned spin = 1; pool.unfinished > 0; spin++) spin % 256 ? spin_once() : yield_thread();
  unlock(&pool.owner);
}
