#include "activation.h"
#include "call.h"

// out = f(x), or dy * f'(x) if there is a dy.
KERNEL(activation) {
  float *out = next_buffer(call);
  const float *x = next_buffer(call), *dy = next_buffer(call);
  const Range mine = share(call, next_size(call), LANES);
  activate_run(out + mine.begin, x + mine.begin, dy ? dy + mine.begin : NULL, mine.end - mine.begin, next_size(call));
}

// out = silu(gate) * x.
KERNEL(gated_silu) {
  float *out = next_buffer(call);
  const float *gate = next_buffer(call), *x = next_buffer(call);
  const Range mine = share(call, next_size(call), LANES);
  for (Size i = mine.begin, left; (left = mine.end - i) > 0; i += LANES)
    store(out + i, left, silu_of(load(gate + i, left)).value * load(x + i, left));
}

KERNEL(gated_silu_gradient) {
  float *d_gate = next_buffer(call), *dx = next_buffer(call);
  const float *dy = next_buffer(call), *gate = next_buffer(call), *x = next_buffer(call);
  const Range mine = share(call, next_size(call), LANES);
  for (Size i = mine.begin, left; (left = mine.end - i) > 0; i += LANES) {
    const Activated opened = silu_of(load(gate + i, left));
    const Vec upstream = load(dy + i, left);
    store(d_gate + i, left, upstream * load(x + i, left) * opened.slope);
    store(dx + i, left, upstream * opened.value);
  }
}
