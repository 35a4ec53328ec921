import * as tf from '@tensorflow/tfjs';
import { expectShapes } from '../ops/expect.js';
import { tidy } from '../ops/tidy.js';
import { weighedByCount } from '../ranks/whole-batch.js';

// Every span here is a centre and a width.

/** The centres and widths of both sets, shaped so that they broadcast to `[B, N, M]`. */
function columns(caller: string, spans: tf.Tensor3D, truth: tf.Tensor3D): tf.Tensor3D[] {
  const { B, M } = expectShapes(caller, { spans: [spans, 'B N 2'], truth: [truth, 'B M 2'] });
  const truths = tf.split(truth, 2, 2).map((column) => tf.reshape<tf.Rank.R3>(column, [B, 1, M]));
  return [...tf.split<tf.Tensor3D>(spans, 2, 2), ...truths];
}

/** `|Δ centre| + |Δ width|` between each of `[B, N, 2]` spans and each of `[B, M, 2]`, as `[B, N, M]`. */
export function pairwiseL1(spans: tf.Tensor3D, truth: tf.Tensor3D): tf.Tensor3D {
  return tidy(() => {
    const [center, width, trueCenter, trueWidth] = columns('pairwiseL1', spans, truth);
    return tf.add(tf.abs(tf.sub(center, trueCenter)), tf.abs(tf.sub(width, trueWidth)));
  });
}

/**
 * The generalised IoU between each of `[B, N, 2]` centres and widths and each of `[B, M, 2]`, as `[B, N, M]`. It is the
 * IoU of spans that overlap, and falls towards -1 as they move apart.
 */
export function pairwiseGiou(spans: tf.Tensor3D, truth: tf.Tensor3D): tf.Tensor3D {
  return tidy(() => {
    const [center, width, trueCenter, trueWidth] = columns('pairwiseGiou', spans, truth);
    const [shift, growth] = [tf.sub(center, trueCenter), tf.mul(tf.sub(width, trueWidth), 0.5)];
    const apart = tf.add(tf.abs(tf.sub(shift, growth)), tf.abs(tf.add(shift, growth))); // |Δ start| + |Δ end|
    const widths = tf.add(width, trueWidth);
    // On a line, half of `widths + apart` is the hull, and half of `widths - apart` is the overlap, or minus the gap.
    return tf.div(tf.sub(widths, apart), tf.add(tf.add(widths, apart), 1e-8));
  });
}

function meanOverMatches(caller: string, pairs: tf.Tensor3D, matches: tf.Tensor3D): tf.Scalar {
  expectShapes(caller, { pairs: [pairs, 'B N M'], matches: [matches, 'B N M'] });
  const count = tf.sum<tf.Scalar>(matches);
  return weighedByCount(tf.div(tf.sum(tf.mul(pairs, matches)), tf.maximum(count, 1)), count);
}

/**
 * The mean absolute error of the centres and widths of matched spans, over the whole batch.
 *
 * @param spans - `[B, N, 2]`.
 * @param truth - `[B, M, 2]`.
 * @param matches - `[B, N, M]` flags, as from {@link hungarianMatch}.
 */
export function spanL1Loss(spans: tf.Tensor3D, truth: tf.Tensor3D, matches: tf.Tensor3D): tf.Scalar {
  return tidy(() => tf.div(meanOverMatches('spanL1Loss', pairwiseL1(spans, truth), matches), 2));
}

/** The mean of `1 - GIoU` over the matched spans of the whole batch. It takes what {@link spanL1Loss} takes. */
export function giouLoss(spans: tf.Tensor3D, truth: tf.Tensor3D, matches: tf.Tensor3D): tf.Scalar {
  return tidy(() => meanOverMatches('giouLoss', tf.sub(1, pairwiseGiou(spans, truth)), matches));
}
