import * as tf from '@tensorflow/tfjs';
import type { Mask } from '../ops/mask.js';
import { oneHot } from '../ops/one-hot.js';
import { tidy } from '../ops/tidy.js';

// The Hungarian method by shortest augmenting paths, for a whole batch and in stock ops, so that nothing is read back from
// a GPU. Each of M truths takes one of K >= M predictions. Indices are one-hot flags, and each loop runs for its worst
// case: a row that is done sooner multiplies its further steps by 0.

/** `[B, M, K]` flags, and a `[B, 1, K]` potential that keeps the length of every step of a path at 0 or more. */
interface Matching {
  readonly matches: tf.Tensor;
  readonly potential: tf.Tensor;
}

const pick = (values: tf.Tensor, flags: tf.Tensor, axis: number): tf.Tensor =>
  tf.sum(tf.mul(values, flags), axis, true);

const choose = (flags: tf.Tensor, ifSet: tf.Tensor, otherwise: tf.Tensor): tf.Tensor =>
  tf.add(tf.mul(flags, ifSet), tf.mul(tf.sub(1, flags), otherwise));

/** Gives truth number `truth` a prediction, and moves earlier truths on where that costs least. */
function addTruth(cost: tf.Tensor3D, { matches, potential }: Matching, truth: number): Matching {
  const [, M, K] = cost.shape;
  const reduced = tf.sub(cost, potential);
  let from = tf.reshape(oneHot(tf.scalar(truth, 'int32'), M), [1, M, 1]); // The truth that each prediction is reached from
  let distance = pick(reduced, from, 1); // [B, 1, K]
  let settled = tf.zerosLike(distance);
  const nearest = (): tf.Tensor => oneHot(tf.argMin(tf.add(distance, tf.mul(settled, 1e35)), 2), K);

  for (let step = 0; step < truth; step++) {
    const next = nearest();
    const owner = pick(matches, next, 2); // [B, M, 1]; zeros once the path has reached a free prediction
    const isTaken = tf.sum(owner, 1, true);
    settled = tf.add(settled, tf.mul(next, isTaken));
    const onward = pick(reduced, owner, 1);
    const viaOwner = tf.add(onward, pick(tf.sub(distance, onward), next, 2));
    const isShorter = tf.mul(tf.cast(tf.less(viaOwner, distance), 'float32'), tf.mul(tf.sub(1, settled), isTaken));
    distance = choose(isShorter, viaOwner, distance);
    from = choose(isShorter, owner, from);
  }

  let free = nearest();
  const lowered = tf.add(potential, tf.mul(settled, tf.sub(distance, pick(distance, free, 2))));
  let moved = matches;
  for (let step = 0; step <= truth; step++) {
    const mover = pick(from, free, 2);
    const left = pick(moved, mover, 1);
    moved = tf.add(moved, tf.mul(mover, tf.sub(free, left)));
    free = left;
  }
  return { matches: moved, potential: lowered };
}

/** What `hungarianMatch` gives, for finite costs. */
export function matchOnDevice(cost: tf.Tensor3D, mask: Mask): tf.Tensor3D {
  const [B, N, M] = cost.shape;
  const K = Math.max(N, M);
  if (cost.size === 0) return tf.zerosLike(cost);
  return tidy(() => {
    const isReal = tf.reshape(mask.toTensor(), [B, 1, M]);
    // Every real pair costs less than 0, and padding costs 0, so as many real pairs are made as can be.
    const highest = tf.max(tf.mul(cost, isReal), [1, 2], true);
    const shifted = tf.mul(tf.sub(tf.sub(cost, highest), tf.add(tf.abs(highest), 1)), isReal);
    const byTruth = tf.transpose(
      tf.pad(shifted, [
        [0, 0],
        [0, K - N],
        [0, 0],
      ]),
      [0, 2, 1],
    ) as tf.Tensor3D;
    let matching: Matching = { matches: tf.zeros([B, M, K]), potential: tf.zeros([B, 1, K]) };
    for (let truth = 0; truth < M; truth++) matching = tidy(() => addTruth(byTruth, matching, truth));
    return tf.mul(tf.transpose(tf.slice(matching.matches, 0, [B, M, N]), [0, 2, 1]), isReal);
  });
}
