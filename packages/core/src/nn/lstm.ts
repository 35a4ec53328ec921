import * as tf from '@tensorflow/tfjs';
import { expectCounts } from '../ops/expect.js';
import { lstm } from '../ops/lstm.js';
import { Rng } from '../ops/rng.js';
import type { Sequence } from '../ops/sequence.js';
import { tidy } from '../ops/tidy.js';
import { Module, type Seeded } from './module.js';
import { parameter } from './parameter.js';

/** Options of {@link Lstm}. */
export interface LstmOptions extends Seeded {
  /** The width of the input. */
  readonly inputDim: number;
  /** The width of each direction. */
  readonly hiddenDim: number;
  /** Whether a second LSTM reads the steps backwards. Default false. */
  readonly bidirectional?: boolean;
}

type Direction = [input: tf.Variable, hidden: tf.Variable, inputBias: tf.Variable, hiddenBias: tf.Variable];

/**
 * One LSTM layer over the real steps, with the weights of `torch.nn.LSTM`. They start uniform in `±1 / √hiddenDim`.
 *
 * ```math
 * \begin{aligned}
 * [i; f; g; o] &= W_{ih} x_t + b_{ih} + W_{hh} h_{t-1} + b_{hh} \\
 * c_t &= \sigma(f) \odot c_{t-1} + \sigma(i) \odot \tanh g \\
 * h_t &= \sigma(o) \odot \tanh c_t
 * \end{aligned}
 * ```
 *
 * @example
 * new Lstm({ inputDim: 16, hiddenDim: 4, bidirectional: true }).forward(video).values.shape; // [2, 9, 8]
 */
export class Lstm extends Module {
  readonly weight_ih_l0: tf.Variable;
  readonly weight_hh_l0: tf.Variable;
  readonly bias_ih_l0: tf.Variable;
  readonly bias_hh_l0: tf.Variable;
  readonly weight_ih_l0_reverse?: tf.Variable;
  readonly weight_hh_l0_reverse?: tf.Variable;
  readonly bias_ih_l0_reverse?: tf.Variable;
  readonly bias_hh_l0_reverse?: tf.Variable;
  readonly #directions: readonly Direction[];

  constructor({ inputDim, hiddenDim, bidirectional = false, seed }: LstmOptions) {
    super();
    expectCounts('Lstm', { inputDim, hiddenDim });
    const rng = new Rng(seed);
    const gates = (...width: number[]): tf.Variable =>
      parameter([4 * hiddenDim, ...width], () => rng.uniform(-1, 1) / Math.sqrt(hiddenDim));
    const direction = (): Direction => [gates(inputDim), gates(hiddenDim), gates(), gates()];
    this.#directions = bidirectional ? [direction(), direction()] : [direction()];
    const [ahead, back] = this.#directions;
    [this.weight_ih_l0, this.weight_hh_l0, this.bias_ih_l0, this.bias_hh_l0] = ahead;
    if (!back) return;
    [this.weight_ih_l0_reverse, this.weight_hh_l0_reverse, this.bias_ih_l0_reverse, this.bias_hh_l0_reverse] = back;
  }

  /** `[B, T, inputDim]` to `[B, T, hiddenDim]`, or twice as wide with both directions. */
  forward(x: Sequence): Sequence {
    const run = ([input, hidden, inputBias, hiddenBias]: Direction, at: number): tf.Tensor3D =>
      lstm(x, { input, hidden, bias: tf.add(inputBias, hiddenBias) }, at === 1).values;
    return { values: tidy(() => tf.concat(this.#directions.map(run), 2)), mask: x.mask };
  }
}
