// The counter hash behind dropout. It must equal the one in @vtg/core, so that a seed gives one mask everywhere.
#pragma once
#include "call.h"
#include "vector.h"

typedef struct {
  uint32_t seed;
  int32_t threshold; // 0 keeps everything.
  float scale;
} Draw;

INLINE Draw next_draw(Call *call) {
  const uint32_t seed = (uint32_t)next_double(call);
  const int32_t threshold = (int32_t)next_double(call);
  return (Draw){seed, threshold, next_float(call)};
}

// The scale for elements that are kept, and 0 for the others.
INLINE Vec dropout_factors(Draw draw, Bits index) {
  Bits bits = index + draw.seed;
  bits = (bits ^ (bits >> 16)) * 0x7feb352du;
  bits = (bits ^ (bits >> 15) ^ draw.seed) * 0x846ca68bu;
  return only((Flags)(bits >> 8) >= draw.threshold, splat(draw.scale));
}
