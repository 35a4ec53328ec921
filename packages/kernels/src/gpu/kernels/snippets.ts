// WGSL that several kernels share.
import type { Activation, Mask } from '@vtg/core';
import type { FusedKernels } from '@vtg/core/internal';

const packedMasks = new WeakMap<Mask, Uint32Array>();

/** A mask with one bit for each step, or `undefined` if it hides nothing. */
export function maskBits(mask?: Mask): Uint32Array | undefined {
  if (!mask || mask.isFull) return undefined;
  let bits = packedMasks.get(mask);
  if (!bits) {
    const flags = mask.toFlags();
    bits = new Uint32Array(Math.ceil(flags.length / 32));
    for (let at = 0; at < flags.length; at++) bits[at >> 5] |= flags[at] << (at & 31);
    packedMasks.set(mask, bits);
  }
  return bits;
}

/** `isReal(at)`, for a program whose input `mask` is `bits`. */
export const isReal = (bits?: Uint32Array): string =>
  `fn isReal(at: u32) -> bool { return ${bits ? '((mask[at / 32] >> (at % 32)) & 1) == 1' : 'true'}; }\n`;

/** `keptShare(at)`: what dropout multiplies an element by. The hash is that of core's `dropout.ts`. */
export const KEPT_SHARE = `
fn keptShare(at: u32) -> f32 {
  var bits = at + p.firstCounter + p.seed;
  if (p.counterGap > 0) { bits += at / p.counterRun * p.counterGap; }
  bits = (bits ^ (bits >> 16)) * 0x7feb352du;
  bits = (bits ^ (bits >> 15) ^ p.seed) * 0x846ca68bu;
  return select(0.0, p.keptScale, (bits >> 8) >= p.threshold);
}`;

/** The numbers that {@link KEPT_SHARE} reads. */
export const drawNumbers = ({ seed, threshold, scale, placement }: FusedKernels['VtgDropout']['attrs']) => ({
  sizes: {
    seed: seed >>> 0,
    threshold,
    firstCounter: (placement?.first ?? 0) >>> 0,
    counterRun: Math.min(placement?.run ?? 1, 2 ** 32 - 1),
    counterGap: (placement?.gap ?? 0) >>> 0,
  },
  floats: { keptScale: scale },
});

/** Each gives the value and the slope at `x`, by the formulas of `c/activation.h`. */
export const ACTIVATIONS = `
fn reluOf(x: f32) -> vec2f { return vec2f(select(x, 0.0, x < 0), f32(x > 0)); }
fn geluOf(x: f32) -> vec2f {
  let bell = exp(-0.5 * x * x);
  let t = 1 / (1 + 0.23164189 * abs(x));
  let tail = ((((0.5307027145 * t - 0.7265760135) * t + 0.7107068705) * t - 0.142248368) * t + 0.127414796) * t * bell;
  let below = select(1 - tail, tail, x < 0);
  return vec2f(x * below, below + 0.39894228 * x * bell);
}
fn sigmoidOf(x: f32) -> vec2f {
  let decay = exp(-abs(x));
  let upper = 1 / (1 + decay);
  let lower = decay * upper;
  return vec2f(select(upper, lower, x < 0), lower * upper);
}
fn siluOf(x: f32) -> vec2f {
  let gate = sigmoidOf(x);
  return vec2f(x * gate.x, gate.x + x * gate.y);
}
fn geluTanhOf(x: f32) -> vec2f {
  let square = min(x * x, 400);
  let gate = sigmoidOf(x * (1.59576912 + 0.07135481627 * square));
  return vec2f(x * gate.x, gate.x + x * gate.y * (1.59576912 + 0.2140644488 * square));
}
fn tanhOf(x: f32) -> vec2f {
  let decay = exp(-2 * abs(x));
  let size = (1 - decay) / (1 + decay);
  let square = x * x;
  let series = x + x * square * (-1.0 / 3 + square * (2.0 / 15 - square * (17.0 / 315)));
  let value = select(select(size, -size, x < 0), series, abs(x) < 0.15);
  return vec2f(value, 1 - value * value);
}
`;

/** The call of one of {@link ACTIVATIONS}. */
export const activated = (kind: Activation, x: string): string => `${kind}Of(${x})`;

/** The size of a workgroup that reduces a row. */
export const lanesFor = (length: number): number => (length > 4096 ? 256 : 32);

/** `sumOfLanes(mine, lane)` and `maxOfLanes(mine, lane)`, which every lane of a workgroup must call. */
export const acrossLanes = (lanes: number): string => `
const LANES = ${lanes}u;
var<workgroup> shares: array<f32, LANES>;
fn sumOfLanes(mine: f32, lane: u32) -> f32 {
  shares[lane] = mine;
  workgroupBarrier();
  var sum = 0.0;
  for (var other = 0u; other < LANES; other++) { sum += shares[other]; }
  workgroupBarrier();
  return sum;
}
fn maxOfLanes(mine: f32, lane: u32) -> f32 {
  shares[lane] = mine;
  workgroupBarrier();
  var top = mine;
  for (var other = 0u; other < LANES; other++) { top = max(top, shares[other]); }
  workgroupBarrier();
  return top;
}
`;

/** A loop in which the lanes share the entries `j` of row `group`, which lie at `at`. */
export const overRow = (statements: string): string =>
  `for (var j = lane; j < p.length; j += LANES) { let at = group * p.length + j; ${statements} }`;
