import * as tf from '@tensorflow/tfjs';
import { expectShapes } from './expect.js';
import { runFused } from './fused.js';
import { linear } from './linear.js';
import type { Sequence } from './sequence.js';
import { tidy } from './tidy.js';

/** The weights of one direction. Their rows are the input, forget, cell and output gates, as in PyTorch. */
export interface LstmWeights {
  /** `[4 H, In]`. */
  readonly input: tf.Tensor;
  /** `[4 H, H]`. */
  readonly hidden: tf.Tensor;
  /** `[4 H]`. */
  readonly bias?: tf.Tensor;
}

function portableLstm({ values, mask }: Sequence, weight: tf.Tensor, reverse: boolean): tf.Tensor3D {
  const [B, T] = mask.shape;
  // tfjs's own gradient of `unstack` fails on a single step.
  const gates = T === 1 ? [tf.squeeze(values, [1])] : tf.unstack(values, 1);
  const real = tf.unstack(tf.expandDims(mask.toTensor(), 2), 1);
  const outputs = new Array<tf.Tensor>(T);
  let hidden: tf.Tensor = tf.zeros([B, weight.shape[1] as number]);
  let cell = hidden;
  for (let turn = 0; turn < T; turn++) {
    const step = reverse ? T - 1 - turn : turn;
    const [input, forget, candidate, output] = tf.split(tf.add(gates[step], linear(hidden, weight)), 4, 1);
    const next = tf.add(tf.mul(tf.sigmoid(forget), cell), tf.mul(tf.sigmoid(input), tf.tanh(candidate)));
    const skipped = tf.sub(1, real[step]);
    outputs[step] = tf.mul(tf.mul(tf.sigmoid(output), tf.tanh(next)), real[step]);
    hidden = tf.add(outputs[step], tf.mul(hidden, skipped));
    cell = tf.add(tf.mul(next, real[step]), tf.mul(cell, skipped));
  }
  return tf.stack(outputs, 1) as tf.Tensor3D;
}

/**
 * One direction of an LSTM, from a zero state. It passes over masked steps, and gives zeros at them.
 *
 * @param x - `[B, T, In]`.
 * @param reverse - Whether it runs from the last step to the first.
 * @returns `[B, T, H]` under the same mask.
 */
export function lstm(x: Sequence, { input, hidden, bias }: LstmWeights, reverse = false): Sequence {
  const { H } = expectShapes('lstm', { hidden: [hidden, 'G H'] });
  expectShapes(
    'lstm',
    { hidden: [hidden, 'G H'], input: [input, 'G In'], bias: [bias, 'G'], x: [x, 'B T In'] },
    { G: 4 * H },
  );
  const { mask } = x;
  const values = tidy(() => {
    const gates = linear(x.values, input, bias);
    const portable = (): tf.Tensor3D[] => [portableLstm({ values: gates, mask }, hidden, reverse)];
    return runFused('VtgLstm', { gates, weight: hidden }, { mask, reverse }, portable)[0];
  });
  return { values, mask };
}
