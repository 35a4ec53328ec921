// The elementary functions that the kernels need. The wasm build has no C library.
#pragma once
#include "vector.h"

#define NEGATIVE_INFINITY (-__builtin_inff())

// A finite start for a running maximum: subtracting it from -Infinity gives no NaN.
#define LOWEST (-3.4e38f)

// e^x for x <= 0, to about 2e-7 of its value. It is 0 below -60, which keeps slow subnormals out of later products.
INLINE Vec exp_negative(Vec x) {
  const float rounder = 12582912.0f; // Adding 1.5 * 2^23 leaves the nearest integer in the low bits.
  const Vec shifted = x * 1.44269504f + rounder, power = shifted - rounder;
  const Vec r = x - power * 0.693359375f + power * 2.12194440e-4f; // x - power * ln 2, in two exact steps
  Vec series = r * (1.0f / 720) + 1.0f / 120;
  series = series * r + 1.0f / 24;
  series = series * r + 1.0f / 6;
  series = series * r + 0.5f;
  series = series * r + 1.0f;
  series = series * r + 1.0f;
  return only(~(x < -60.0f), series * (Vec)(((Bits)shifted + 127u) << 23));
}

// ln x for x >= 1, from the series of atanh.
static float logarithm(float x) {
  if (!(x < __builtin_inff())) return x;
  double mantissa = x, halvings = 0;
  for (; mantissa > 1.4; mantissa /= 2) halvings++;
  const double z = (mantissa - 1) / (mantissa + 1), square = z * z;
  const double atanh = z * (1 + square * (1.0 / 3 + square * (1.0 / 5 + square * (1.0 / 7 + square / 9))));
  return (float)(2 * atanh + halvings * 0.6931471805599453);
}

typedef struct {
  Vec cosine, sine;
} Phase;

// cos x and sin x, to about 2e-7 while |x| < 1e4. Far beyond that they mean nothing, but stay finite.
INLINE Phase phase_of(Vec x) {
  const float rounder = 12582912.0f;
  const Vec shifted = x * 0.636619772f + rounder, quarters = shifted - rounder;
  const Vec rest = x - quarters * 1.5703125f - quarters * 4.83826795e-4f; // x - quarters * π / 2
  const Vec r = only(~(absolute(rest) > 1.0f), rest), square = r * r;
  const Vec sine = r + r * square * (-1.0f / 6 + square * (1.0f / 120 + square * (-1.0f / 5040 + square / 362880)));
  const Vec cosine = 1.0f + square * (-0.5f + square * (1.0f / 24 + square * (-1.0f / 720 + square / 40320)));
  const Bits quadrant = (Bits)shifted;
  const Flags odd = (quadrant & 1u) != 0u;
  return (Phase){(Vec)((Bits)choose(odd, sine, cosine) ^ (((quadrant + 1u) & 2u) << 30)),
                 (Vec)((Bits)choose(odd, cosine, sine) ^ ((quadrant & 2u) << 30))};
}
