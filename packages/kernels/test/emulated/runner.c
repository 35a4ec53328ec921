// The native kernels as a program, so that tests in a real Node can call them under an emulator. See runner-host.ts.
// Every number is a double. It first prints a line for each build, and an empty line. Then it answers calls:
//   in:  build, heap bytes, description length, description, buffers outside, for each (shift, bytes, data),
//        pieces of the heap, for each (offset, bytes, data)
//   out: outcome, and each piece's data
#define _GNU_SOURCE
#include "../../c/hosts/job.h"
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { MOST_PIECES = 64 };

static void receive(void *to, size_t bytes) {
  if (fread(to, 1, bytes, stdin) != bytes) exit(0);
}

static size_t receive_size(void) {
  double number;
  receive(&number, sizeof number);
  return (size_t)number;
}

static void answer_call(const Build *builds, char *heap) {
  const Build *build = &builds[receive_size()];
  Request request = {.heap = {heap, receive_size()}};
  request.length = receive_size();
  double *description = malloc(8 * request.length);
  receive(description, 8 * request.length);
  request.description = description;

  char *allocations[MAX_BUFFERS];
  request.outside_count = receive_size();
  for (size_t i = 0; i < request.outside_count; i++) {
    const size_t shift = receive_size(), bytes = receive_size();
    allocations[i] = malloc(shift + bytes);
    request.outside[i] = (Memory){allocations[i] + shift, bytes};
    receive(request.outside[i].data, bytes);
  }
  Memory pieces[MOST_PIECES];
  const size_t count = receive_size();
  for (size_t i = 0; i < count; i++) {
    pieces[i].data = heap + receive_size();
    pieces[i].bytes = receive_size();
    receive(pieces[i].data, pieces[i].bytes);
  }

  const double outcome = run_request(build, &request);
  fwrite(&outcome, sizeof outcome, 1, stdout);
  for (size_t i = 0; i < count; i++) fwrite(pieces[i].data, 1, pieces[i].bytes, stdout);
  for (size_t i = 0; i < request.outside_count; i++) free(allocations[i]);
  free(description);
}

int main(void) {
  Build builds[MAX_BUILDS];
  char *heap = mmap(NULL, (size_t)1 << 32, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (heap == MAP_FAILED) return 1;
  for (int i = 0, count = find_builds(builds); i < count; i++) printf("%s,%s\n", builds[i].family, builds[i].label);
  printf("\n");
  while (fflush(stdout) == 0) answer_call(builds, heap);
}
