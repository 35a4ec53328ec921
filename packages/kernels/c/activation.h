// Activation functions and their slopes.
#pragma once
#include "functions.h"

typedef struct {
  Vec value, slope;
} Activated;

INLINE Activated relu_of(Vec x) { return (Activated){only(~(x < 0.0f), x), only(x > 0.0f, splat(1))}; }

// The normal tail is formula 7.1.26 of Abramowitz and Stegun, within 1e-7.
INLINE Activated gelu_of(Vec x) {
  const Vec bell = exp_negative(-0.5f * x * x), t = 1.0f / (1.0f + 0.23164189f * absolute(x));
  const Vec series = (((0.5307027145f * t - 0.7265760135f) * t + 0.7107068705f) * t - 0.142248368f) * t + 0.127414796f;
  const Vec tail = series * t * bell, below = choose(x < 0.0f, tail, 1.0f - tail);
  return (Activated){x * below, below + 0.39894228f * x * bell};
}

INLINE Activated sigmoid_of(Vec x) {
  const Vec decay = exp_negative(-absolute(x)), upper = 1.0f / (1.0f + decay), lower = decay * upper;
  return (Activated){choose(x < 0.0f, lower, upper), lower * upper};
}

INLINE Activated silu_of(Vec x) {
  const Activated gate = sigmoid_of(x);
  return (Activated){x * gate.value, gate.value + x * gate.slope};
}

// x · sigmoid(2u), for u = sqrt(2 / pi) (x + 0.044715 x³). The gate is flat past 20, where the square could overflow.
INLINE Activated gelu_tanh_of(Vec x) {
  const Vec square = choose(absolute(x) > 20.0f, splat(400), x * x);
  const Activated gate = sigmoid_of(x * (1.59576912f + 0.07135481627f * square));
  return (Activated){x * gate.value, gate.value + x * gate.slope * (1.59576912f + 0.2140644488f * square)};
}

// Near 0 the quotient cancels, so the Taylor series takes over.
INLINE Activated tanh_of(Vec x) {
  const Vec decay = exp_negative(-2.0f * absolute(x)), size = (1.0f - decay) / (1.0f + decay), square = x * x;
  const Vec series = x + x * square * (-1.0f / 3 + square * (2.0f / 15 - square * (17.0f / 315)));
  const Vec value = choose(absolute(x) < 0.15f, series, choose(x < 0.0f, -size, size));
  return (Activated){value, 1.0f - value * value};
}

enum { RELU, GELU, SIGMOID, SILU, TANH, GELU_TANH };

#define APPLY(function)                                                                                                \
  if (dy) {                                                                                                            \
    for (Size i = 0, left; (left = count - i) > 0; i += LANES)                                                         \
      store(out + i, left, load(dy + i, left) * function(load(x + i, left)).slope);                                    \
  } else {                                                                                                             \
    for (Size i = 0, left; (left = count - i) > 0; i += LANES) store(out + i, left, function(load(x + i, left)).value); \
  }

// out = f(x), or dy * f'(x) if there is a dy. `out` may be `x`.
__attribute__((noinline)) static void activate_run(float *out, const float *x, const float *dy, Size count, Size kind) {
  switch (kind) {
  case RELU: APPLY(relu_of) break;
  case GELU: APPLY(gelu_of) break;
  case SIGMOID: APPLY(sigmoid_of) break;
  case SILU: APPLY(silu_of) break;
  case TANH: APPLY(tanh_of) break;
  case GELU_TANH: APPLY(gelu_tanh_of) break;
  }
}
