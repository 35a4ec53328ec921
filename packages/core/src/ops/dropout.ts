import * as tf from '@tensorflow/tfjs';
import type { Context } from './context.js';
import { expectDropout } from './expect.js';
import { runFused } from './fused.js';
import { type Placement, placementOf, placeOf } from './placement.js';

/** One dropout mask, described without storing it: element `i` is kept if `hash(i, seed) >= threshold`. */
export interface DropoutDraw {
  readonly seed: number;
  readonly threshold: number;
  /** What kept elements are multiplied by. */
  readonly scale: number;
  /** If the tensor is one rank's part of a batch, `i` counts the elements of the whole. */
  readonly placement?: Placement;
}

/** 24 random bits for a counter. Fused kernels repeat this hash, so a seed gives one mask on every backend. */
function hash(index: number, seed: number): number {
  let bits = (index + seed) | 0;
  bits = Math.imul(bits ^ (bits >>> 16), 0x7feb352d);
  bits = Math.imul(bits ^ (bits >>> 15) ^ seed, 0x846ca68b);
  return bits >>> 8;
}

/** Draws a mask of this shape from the context, or gives `undefined` where dropout does nothing. */
export function drawDropout(
  caller: string,
  shape: readonly number[],
  rate: number,
  ctx?: Context,
): DropoutDraw | undefined {
  expectDropout(caller, rate);
  if (!ctx?.training || rate === 0) return undefined;
  const draw = { seed: ctx.rng.seed(), threshold: Math.round(rate * 2 ** 24), scale: 1 / (1 - rate) };
  if (!ctx.rows) return draw;
  const placement = placementOf(ctx.rows, shape);
  // Where the rows cannot be told apart, each rank at least gets a mask of its own.
  return placement ? { ...draw, placement } : { ...draw, seed: (draw.seed + ctx.rows.first) >>> 0 };
}

/** The portable form of dropout. */
export function applyDraw<T extends tf.Tensor>(x: T, { seed, threshold, scale, placement }: DropoutDraw): T {
  const factors = new Float32Array(x.size);
  for (let i = 0; i < factors.length; i++)
    if (hash(placement ? placeOf(placement, i) : i, seed) >= threshold) factors[i] = scale;
  return tf.mul<T>(x, tf.tensor(factors, x.shape));
}

/** In training, zeroes each element, in any shape, with probability `rate` and scales the rest by `1 / (1 - rate)`. */
export function dropout<T extends tf.Tensor>(x: T, rate: number, ctx?: Context): T {
  const draw = drawDropout('dropout', x.shape, rate, ctx);
  return draw ? runFused('VtgDropout', { x }, draw, () => applyDraw(x, draw)) : tf.clone(x);
}

/** `residual + dropout(x)` in one pass. Both have the same shape. */
export function addDropout<T extends tf.Tensor>(residual: T, x: T, rate: number, ctx?: Context): T {
  if (!tf.util.arraysEqual(residual.shape, x.shape)) {
    throw new RangeError(`addDropout: residual is [${residual.shape.join(', ')}], but x is [${x.shape.join(', ')}].`);
  }
  const draw = drawDropout('addDropout', x.shape, rate, ctx);
  if (!draw) return tf.add<T>(residual, x);
  return runFused('VtgDropout', { x, residual }, draw, () => tf.add<T>(residual, applyDraw(x, draw)));
}
