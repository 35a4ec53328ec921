// Copies and arithmetic on two strided views of one shape. Slices, joins, transposes and broadcasts are all such views.
#include "blocks.h"
#include "call.h"

enum { MAX_RANK = 16 };

// Visits this part's share of the shape in row-major order, one run along the last axis at a time.
typedef struct {
  Size last, shape[MAX_RANK], index[MAX_RANK], strides[MAX_RANK][2];
  Size at, end, offsets[2], run;
} Walk;

INLINE void start_walk(Walk *walk, Call *call) {
  walk->offsets[0] = next_size(call);
  walk->offsets[1] = next_size(call);
  walk->last = next_size(call) - 1;
  Size count = 1;
  for (Size axis = 0; axis <= walk->last; axis++) {
    count *= walk->shape[axis] = next_size(call);
    walk->strides[axis][0] = next_size(call);
    walk->strides[axis][1] = next_size(call);
  }
  const Range mine = share(call, count, LANES);
  walk->at = mine.begin, walk->end = mine.end, walk->run = 0;
  for (Size axis = walk->last, rest = mine.begin; axis >= 0; rest /= walk->shape[axis--]) {
    walk->index[axis] = rest % walk->shape[axis];
    for (int view = 0; view < 2; view++) walk->offsets[view] += walk->index[axis] * walk->strides[axis][view];
  }
}

INLINE int next_run(Walk *walk) {
  walk->at += walk->run;
  if (walk->at >= walk->end) return 0;
  for (Size axis = walk->last, move = walk->run;; axis--, move = 1) {
    const int wraps = walk->index[axis] + move == walk->shape[axis];
    if (wraps) move = -walk->index[axis];
    walk->index[axis] += move;
    for (int view = 0; view < 2; view++) walk->offsets[view] += move * walk->strides[axis][view];
    if (!wraps) break;
  }
  walk->run = least(walk->shape[walk->last] - walk->index[walk->last], walk->end - walk->at);
  return 1;
}

// View 0 is written, view 1 is read. Bits are moved unchanged, so it serves int32 too.
KERNEL(copy) {
  float *out = next_buffer(call);
  const float *x = next_buffer(call);
  Walk walk;
  start_walk(&walk, call);
  const Size out_step = walk.strides[walk.last][0], x_step = walk.strides[walk.last][1];
  while (next_run(&walk)) {
    float *to = out + walk.offsets[0];
    const float *from = x + walk.offsets[1];
    if (out_step == 1 && x_step == 1) copy_run(to, from, walk.run);
    else for (Size i = 0; i < walk.run; i++) to[i * out_step] = from[i * x_step];
  }
}

enum { ADD, SUBTRACT, MULTIPLY, DIVIDE };

#define COMBINE(operator)                                                                                              \
  while (next_run(&walk)) {                                                                                            \
    const float *left = a + walk.offsets[0], *right = b + walk.offsets[1];                                             \
    float *to = out + walk.at;                                                                                         \
    const Vec fixed_left = splat(*left), fixed_right = splat(*right);                                                  \
    for (Size i = 0, n = walk.run; n > 0; i += LANES, n -= LANES)                                                      \
      store(to + i, n, (a_moves ? load(left + i, n) : fixed_left) operator(b_moves ? load(right + i, n) : fixed_right)); \
  }

// The output is dense. The last stride of each view is 1, or 0 for a broadcast.
KERNEL(arithmetic) {
  float *out = next_buffer(call);
  const float *a = next_buffer(call), *b = next_buffer(call);
  const Size operation = next_size(call);
  Walk walk;
  start_walk(&walk, call);
  const Size a_moves = walk.strides[walk.last][0], b_moves = walk.strides[walk.last][1];
  switch (operation) {
  case ADD: COMBINE(+) break;
  case SUBTRACT: COMBINE(-) break;
  case MULTIPLY: COMBINE(*) break;
  case DIVIDE: COMBINE(/) break;
  }
}
