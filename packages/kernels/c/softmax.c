// Softmax over the real entries of each row, and the cross-entropy built on it.
#include "call.h"
#include "functions.h"

#define LOG_ZERO (-1e30f)

typedef struct {
  const float *logits, *mask;
  Size length;
  float top, total; // The largest logit, and the sum of e^(logit - top).
} Row;

INLINE Flags real_entries(const float *mask, Size i, Size length) {
  return mask ? load(mask + i, length - i) != 0.0f : first_lanes(length - i);
}

// logit - top, or -Infinity for padding.
INLINE Vec shifted_logits(const Row *row, Size i) {
  const Vec shifted = load(row->logits + i, row->length - i) - row->top;
  return choose(real_entries(row->mask, i, row->length), shifted, splat(NEGATIVE_INFINITY));
}

INLINE Vec probabilities(const Row *row, Size i) {
  return exp_negative(shifted_logits(row, i)) * (row->total == 0 ? 0 : 1 / row->total);
}

INLINE Row measure_row(const float *logits, const float *mask, Size length) {
  Row row = {logits, mask, length, 0, 0};
  Vec top = splat(LOWEST), total = splat(0);
  for (Size i = 0; i < length; i += LANES) top = larger(top, shifted_logits(&row, i));
  row.top = largest_lane(top);
  for (Size i = 0; i < length; i += LANES) total += exp_negative(shifted_logits(&row, i));
  row.total = sum_lanes(total);
  return row;
}

// Each row of the mask serves `repeats` adjacent rows of x.
KERNEL(softmax) {
  float *out = next_buffer(call);
  const float *x = next_buffer(call), *mask = next_buffer(call);
  const Range rows = share(call, next_size(call), 1);
  const Size length = next_size(call), repeats = next_size(call), in_logs = next_size(call);
  for (Size r = rows.begin; r < rows.end; r++) {
    const Row row = measure_row(x + r * length, mask ? mask + r / repeats * length : NULL, length);
    const float log_total = in_logs && row.total != 0 ? logarithm(row.total) : 0;
    for (Size i = 0; i < length; i += LANES) {
      const Vec result = in_logs ? choose(real_entries(row.mask, i, length), shifted_logits(&row, i) - log_total,
                                          splat(LOG_ZERO))
                                 : probabilities(&row, i);
      store(out + r * length + i, length - i, result);
    }
  }
}

// From the forward result y.
KERNEL(softmax_gradient) {
  float *dx = next_buffer(call);
  const float *dy = next_buffer(call), *y = next_buffer(call), *masks = next_buffer(call);
  const Range rows = share(call, next_size(call), 1);
  const Size length = next_size(call), repeats = next_size(call), in_logs = next_size(call);
  for (Size r = rows.begin, at = r * length; r < rows.end; r++, at += length) {
    const float *mask = masks ? masks + r / repeats * length : NULL;
    Vec sum = splat(0);
    for (Size i = 0; i < length; i += LANES) {
      const Vec upstream = only(real_entries(mask, i, length), load(dy + at + i, length - i));
      sum += in_logs ? upstream : upstream * load(y + at + i, length - i);
    }
    const float total = sum_lanes(sum);
    for (Size i = 0; i < length; i += LANES) {
      const Vec upstream = load(dy + at + i, length - i), result = load(y + at + i, length - i);
      const Vec change = in_logs ? upstream - exp_negative(result) * total : result * (upstream - total);
      store(dx + at + i, length - i, only(real_entries(mask, i, length), change));
    }
  }
}

// The loss of each row, [rows]; or, if there is a dy, the gradient of the logits, [rows, length].
KERNEL(cross_entropy) {
  float *out = next_buffer(call);
  const float *logits = next_buffer(call), *mask = next_buffer(call), *dy = next_buffer(call);
  const int32_t *labels = next_buffer(call);
  const Range rows = share(call, next_size(call), 1);
  const Size length = next_size(call);
  for (Size r = rows.begin; r < rows.end; r++) {
    const Row row = measure_row(logits + r * length, mask ? mask + r * length : NULL, length);
    if (!dy) {
      out[r] = logarithm(row.total) - (row.logits[labels[r]] - row.top);
      continue;
    }
    for (Size i = 0; i < length; i += LANES) store(out + r * length + i, length - i, probabilities(&row, i) * dy[r]);
    out[r * length + labels[r]] -= dy[r];
  }
}
