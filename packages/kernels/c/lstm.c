// One direction of an LSTM. Each part takes its own rows of the batch through all the steps.
#include "activation.h"
#include "blocks.h"
#include "call.h"
#include "small-product.h"

// What the forward pass keeps of each step for the backward one, `dim` floats of each.
enum { INPUT_GATE, FORGET_GATE, CANDIDATE, OUTPUT_GATE, GATES, EARLIER_CELL = GATES, KEPT };

typedef struct {
  Range rows;
  Size steps, dim, reverse;
  Size padded; // `dim` in scratch memory.
  float *weight, *gates, *hidden, *cell; // The last three have a row for each of `rows`. All start as zeros.
} Recurrence;

// Its weight is NULL if there is no memory.
static Recurrence next_recurrence(Call *call) {
  Recurrence r = {.rows = share(call, next_size(call), SMALL_ROWS)};
  r.steps = next_size(call), r.dim = next_size(call), r.reverse = next_size(call);
  r.padded = round_up(r.dim, LANES);
  const Size height = round_up(r.rows.end - r.rows.begin, SMALL_ROWS);
  const int64_t floats = ((int64_t)GATES * r.padded + (int64_t)(GATES + 2) * height) * r.padded;
  if (!(r.weight = scratch(call, floats))) return r;
  fill(r.weight, (Size)floats, 0);
  r.gates = r.weight + GATES * r.padded * r.padded;
  r.hidden = r.gates + height * GATES * r.padded;
  r.cell = r.hidden + height * r.padded;
  return r;
}

// `earlier` gets the hidden state that each step began with, for the weight's gradient.
KERNEL(lstm) {
  float *out = next_buffer(call), *kept = next_buffer(call), *earlier = next_buffer(call);
  const float *inputs = next_buffer(call), *weight = next_buffer(call), *mask = next_buffer(call);
  const Recurrence r = next_recurrence(call);
  if (!r.weight) return;
  const Size dim = r.dim, width = GATES * r.padded, rows = r.rows.end - r.rows.begin;
  for (Size gate = 0; gate < GATES; gate++) transpose(r.weight + gate * r.padded, width, weight + gate * dim * dim, dim, dim, dim);

  for (Size turn = 0; turn < r.steps; turn++) {
    small_product(r.gates, rows, width, r.hidden, r.padded, 1, r.weight, dim, 0);
    for (Size row = 0; row < rows; row++) {
      const Size at = (r.rows.begin + row) * r.steps + (r.reverse ? r.steps - 1 - turn : turn);
      float *hidden = r.hidden + row * r.padded, *cell = r.cell + row * r.padded, *keep = kept + at * KEPT * dim;
      copy_run(earlier + at * dim, hidden, dim);
      if (mask && !mask[at]) {
        fill(out + at * dim, dim, 0), fill(keep, KEPT * dim, 0);
        continue;
      }
      for (Size i = 0, left = dim; left > 0; i += LANES, left -= LANES) {
        Vec v[KEPT];
        UNROLL for (int gate = 0; gate < GATES; gate++) {
          const Vec sum = load(inputs + (at * GATES + gate) * dim + i, left) + load_all(r.gates + row * width + gate * r.padded + i);
          v[gate] = gate == CANDIDATE ? tanh_of(sum).value : sigmoid_of(sum).value;
        }
        v[EARLIER_CELL] = load_all(cell + i);
        UNROLL for (int k = 0; k < KEPT; k++) store(keep + k * dim + i, left, v[k]);
        const Vec next = v[FORGET_GATE] * v[EARLIER_CELL] + v[INPUT_GATE] * v[CANDIDATE];
        store_all(cell + i, next);
        store_all(hidden + i, v[OUTPUT_GATE] * tanh_of(next).value);
      }
      copy_run(out + at * dim, hidden, dim);
    }
  }
}

// The gradient of the gates before their activations. Here the scratch rows hold gradients.
KERNEL(lstm_gradient) {
  float *d_inputs = next_buffer(call);
  const float *dy = next_buffer(call), *kept = next_buffer(call), *weight = next_buffer(call), *mask = next_buffer(call);
  const Recurrence r = next_recurrence(call);
  if (!r.weight) return;
  const Size dim = r.dim, width = GATES * r.padded, rows = r.rows.end - r.rows.begin;
  for (Size k = 0; k < GATES * dim; k++) copy_run(r.weight + (k / dim * r.padded + k % dim) * r.padded, weight + k * dim, dim);

  for (Size turn = 0; turn < r.steps; turn++) {
    for (Size row = 0; row < rows; row++) {
      const Size at = (r.rows.begin + row) * r.steps + (r.reverse ? turn : r.steps - 1 - turn);
      float *d_hidden = r.hidden + row * r.padded, *d_cell = r.cell + row * r.padded, *d_gates = r.gates + row * width;
      if (mask && !mask[at]) {
        fill(d_inputs + at * GATES * dim, GATES * dim, 0), fill(d_gates, width, 0);
        continue;
      }
      for (Size i = 0, left = dim; left > 0; i += LANES, left -= LANES) {
        Vec v[KEPT], d[GATES];
        UNROLL for (int k = 0; k < KEPT; k++) v[k] = load(kept + (at * KEPT + k) * dim + i, left);
        const Activated squashed = tanh_of(v[FORGET_GATE] * v[EARLIER_CELL] + v[INPUT_GATE] * v[CANDIDATE]);
        const Vec upstream = load(dy + at * dim + i, left) + load_all(d_hidden + i);
        const Vec d_next = load_all(d_cell + i) + upstream * v[OUTPUT_GATE] * squashed.slope;
        d[INPUT_GATE] = d_next * v[CANDIDATE] * v[INPUT_GATE] * (1.0f - v[INPUT_GATE]);
        d[FORGET_GATE] = d_next * v[EARLIER_CELL] * v[FORGET_GATE] * (1.0f - v[FORGET_GATE]);
        d[CANDIDATE] = d_next * v[INPUT_GATE] * (1.0f - v[CANDIDATE] * v[CANDIDATE]);
        d[OUTPUT_GATE] = upstream * squashed.value * v[OUTPUT_GATE] * (1.0f - v[OUTPUT_GATE]);
        UNROLL for (int gate = 0; gate < GATES; gate++) {
          store(d_inputs + (at * GATES + gate) * dim + i, left, d[gate]);
          store_all(d_gates + gate * r.padded + i, d[gate]);
        }
        store_all(d_cell + i, d_next * v[FORGET_GATE]);
        store_all(d_hidden + i, splat(0));
      }
    }
    small_product(r.hidden, rows, r.padded, r.gates, width, 1, r.weight, width, 1);
  }
}
