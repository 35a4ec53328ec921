// The counter hash behind dropout. It must equal the one in @vtg/core, so that a seed gives one mask everywhere.
#pragma once
#include "call.h"
#include "vector.h"

typedef struct {
  uint32_t seed;
  int32_t threshold; // 0 keeps everything.
  float scale;
  uint64_t first, run, gap; // Where the tensor lies in a larger one: see `Placement` in @vtg/core.
} Draw;

INLINE Draw next_draw(Call *call) {
  const uint32_t seed = (uint32_t)next_double(call);
  const int32_t threshold = (int32_t)next_double(call);
  const float scale = next_float(call);
  const uint64_t first = (uint64_t)next_double(call), run = (uint64_t)next_double(call);
  return (Draw){seed, threshold, scale, first, run, (uint64_t)next_double(call)};
}

// The counter of the tensor's element `at`. Those that follow it in its run count up from there.
INLINE uint32_t counter_of(Draw draw, uint64_t at) {
  return (uint32_t)(draw.first + at + (draw.gap ? at / draw.run * draw.gap : 0));
}

// The scale for elements that are kept, and 0 for the others.
INLINE Vec dropout_factors(Draw draw, Bits index) {
  Bits bits = index + draw.seed;
  bits = (bits ^ (bits >> 16)) * 0x7feb352du;
  bits = (bits ^ (bits >> 15) ^ draw.seed) * 0x846ca68bu;
  return only((Flags)(bits >> 8) >= draw.threshold, splat(draw.scale));
}
