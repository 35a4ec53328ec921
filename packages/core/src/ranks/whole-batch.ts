// What a loss needs of the rows that other ranks have. In one process, each of these changes nothing.
//
// The trainer minimises the mean of the ranks' losses, weighted by their rows. So a loss is right if it is the mean over
// its own rows, and also if it has the whole batch's value on every rank.
import * as tf from '@tensorflow/tfjs';
import { VtgError } from '@vtg/metrics';
import type { Context } from '../ops/context.js';
import { Mask } from '../ops/mask.js';
import { placementOf, placeOf, type RankRows } from '../ops/placement.js';
import { tidy } from '../ops/tidy.js';
import type { Ranks } from './ranks.js';
import { activeShare } from './share.js';

function readNow(x: tf.Tensor): Float32Array {
  if (tf.getBackend() !== 'webgpu') return new Float32Array(x.dataSync());
  throw new VtgError(
    'UNSUPPORTED',
    "This model's loss needs tensors from the other ranks, and on WebGPU a loss cannot read a tensor. Train it on another backend, or in one process.",
  );
}

/** Every rank's loss depends on the sum, so its gradient is summed too. */
function sumOverRanks<T extends tf.Tensor>(ranks: Ranks, x: T): T {
  const summed = (name: string, part: tf.Tensor): T => tf.tensor(ranks.sum(name, readNow(part)), part.shape) as T;
  return tf.customGrad(() => ({ value: summed('tensor', x), gradFunc: (dy: T) => summed('its gradient', dy) }))(x);
}

const totalCount = (ranks: Ranks, count: number): number => ranks.sum('count', Float32Array.of(count))[0];

/** The numbers of all ranks' rows, and the places of this rank's among them. */
function gatherNumbers(ranks: Ranks, rows: RankRows, numbers: readonly number[]): { all: number[]; own: number[] } {
  const placement = placementOf(rows, [numbers.length]);
  if (!placement)
    throw new RangeError(`There must be a number for each of the ${rows.count} rows, but there are ${numbers.length}.`);
  const own = numbers.map((_, at) => placeOf(placement, at));
  const all = new Float32Array((numbers.length / rows.count) * rows.total);
  for (const [at, place] of own.entries()) all[place] = numbers[at];
  return { all: Array.from(ranks.sum('numbers', all)), own };
}

/**
 * In training on several ranks, joins the rows of all ranks in order, as in-batch negatives need. Gradients flow back to
 * the rank that each row came from. In one process it gives a copy.
 *
 * @param rows - A tensor `[B, ...]`, or a number for each row, such as `mask.lengths`. Numbers travel as float32.
 *
 * @example
 * const [clips, sentences] = [meanPool(video), meanPool(query)].map((vectors) => wholeBatch(vectors));
 * const loss = crossEntropy(linear(sentences, clips), [...Array(clips.shape[0]).keys()]);
 */
export function wholeBatch<T extends tf.Tensor>(rows: T): T;
export function wholeBatch(rows: readonly number[]): number[];
export function wholeBatch(rows: tf.Tensor | readonly number[]): tf.Tensor | number[] {
  const share = activeShare();
  if (!('shape' in rows)) return share ? gatherNumbers(share.ranks, share.rows, rows).all : [...rows];
  if (!share) return tf.clone(rows);
  const { ranks } = share;
  const [length, ...rest] = rows.shape;
  const lengths = ranks.sum(
    'lengths',
    Float32Array.from({ length: ranks.size }, (_, rank) => (rank === ranks.rank ? length : 0)),
  );
  const [before, after] = [lengths.subarray(0, ranks.rank), lengths.subarray(ranks.rank + 1)].map((others) =>
    others.reduce((sum, count) => sum + count, 0),
  );
  return tidy(() => sumOverRanks(ranks, tf.pad(rows, [[before, after], ...rest.map((): [number, number] => [0, 0])])));
}

/**
 * In training on several ranks, turns a mean over this rank's items into the mean over the whole batch's. The items may be
 * anything but the rows themselves, such as steps, matches or tokens. In one process it gives a copy.
 *
 * @param mean - In any shape. It must be finite, even if there are no items.
 * @param count - The items that this rank has.
 *
 * @example
 * const errors = tf.tensor1d([0.5, 0.1, 0.3]); // One for each true span, of which a row may have several.
 * const loss = wholeMean(tf.mean(errors), errors.size);
 */
export function wholeMean<T extends tf.Tensor>(mean: T, count: number): T {
  const ranks = activeShare()?.ranks;
  if (!ranks) return tf.clone(mean);
  return tidy(() => sumOverRanks(ranks, tf.mul<T>(mean, count / (totalCount(ranks, count) || 1))));
}

/** The sum of a count over the ranks. */
export function wholeCount(count: number): number {
  const ranks = activeShare()?.ranks;
  return ranks ? totalCount(ranks, count) : count;
}

/**
 * {@link wholeMean} for a term of the loss. It only weighs the rank's own mean, so that the trainer's mean over the ranks
 * is the whole batch's. With a number as the count it reads no tensor, and so works on WebGPU. Call it inside `tidy`.
 */
export function weighedByCount(mean: tf.Scalar, count: number | tf.Scalar): tf.Scalar {
  const share = activeShare();
  if (!share) return mean;
  const own = typeof count === 'number' ? count : readNow(count)[0];
  return tf.mul(mean, ((own / (totalCount(share.ranks, own) || 1)) * share.rows.total) / share.rows.count);
}

/** The mean number of real steps in a row of the whole batch. */
export function meanLength({ lengths }: Mask): number {
  const all = wholeBatch(lengths);
  return all.reduce((sum, length) => sum + length) / all.length;
}

/** `Mask.fromLengths`, as wide as the whole batch needs. Dropout draws alike only where the ranks pad alike. */
export function maskOfBatch(lengths: readonly number[], ctx?: Context): Mask {
  return Mask.fromLengths(lengths, Math.max(0, ...(ctx?.rows ? wholeBatch(lengths) : lengths)));
}

/**
 * Draws something for each row of a batch, in order. In training on several ranks, each rank draws for the rows of all,
 * and keeps its own. So a row gets the same draw however the batch is shared.
 *
 * @param sizes - For each row, a whole number that is all that its draw depends on, such as its length.
 *
 * @example
 * const ctx = { training: true, rng: new Rng(0), progress: 0 };
 * const hiddenSteps = drawRows(video.mask.lengths, (length) => ctx.rng.integer(0, length - 1), ctx);
 */
export function drawRows<T>(sizes: readonly number[], draw: (size: number) => T, ctx?: Context): T[] {
  const ranks = activeShare()?.ranks;
  if (!ranks || !ctx?.rows) return sizes.map((size) => draw(size));
  const { all, own } = gatherNumbers(ranks, ctx.rows, sizes);
  const drawn = all.map((size) => draw(size));
  return own.map((place) => drawn[place]);
}

/**
 * The context for layers that get several copies of the batch, one after another, as the rows of one tensor. In training
 * on several ranks, their dropout needs it to tell which row is which.
 *
 * @example
 * const ctx = { training: true, rng: new Rng(0), progress: 0 };
 * const twoPasses = dropout(tf.concat([video.values, video.values]), 0.1, stackedContext(ctx));
 */
export function stackedContext(ctx?: Context): Context | undefined {
  return ctx?.rows ? { ...ctx, rows: { ...ctx.rows, isStacked: true } } : ctx;
}
