import * as tf from '@tensorflow/tfjs';
import { Linear, Module, parameter, Rng, relu, type Seeded, softmax, tidy } from '@vtg/core';
import { expectChoice, expectCounts } from '@vtg/core/internal';
import { mapTensors } from './rows.js';

/** Options of {@link LevelAggregation}. */
export interface LevelAggregationOptions extends Seeded {
  /** The width of the trained vectors that give the weights. */
  readonly dim: number;
  /** The number of levels to sum. */
  readonly levels: number;
  /** The `Wᵢ` are a `'softmax'` over the levels, or `'free'` numbers, as in Eq. 16. Default `'softmax'`. */
  readonly levelWeights?: 'softmax' | 'free';
}

/** Small, so that the levels start with nearly equal weights. */
const INITIAL_DEVIATION = 0.1;

/**
 * HERO's learned aggregation (Eq. 15-17): a weighted sum of the levels' outputs `Oᵢ`, by learned vectors `Tᵢ`.
 *
 * ```math
 * O = \sum_i W_i O_i, \qquad W_i = \mathrm{softmax}_i(\mathrm{MLP}(T_i))
 * ```
 *
 * With `levelWeights: 'free'` there is no softmax.
 *
 * @example
 * const logits = { start: tf.zeros([4 * 2, 9]) };
 * new LevelAggregation({ dim: 16, levels: 4 }).forward(logits).start.shape; // [2, 9]
 */
export class LevelAggregation extends Module {
  /** The `Tᵢ`, `[levels, dim]`. */
  readonly tokens: tf.Variable;
  readonly hidden: Linear;
  /** Under the softmax it has no bias, which would cancel. */
  readonly score: Linear;
  private readonly isFree: boolean;

  constructor({ dim, levels, levelWeights = 'softmax', seed }: LevelAggregationOptions) {
    super();
    expectCounts('LevelAggregation', { dim, levels });
    expectChoice('LevelAggregation', 'levelWeights', levelWeights, ['softmax', 'free']);
    this.isFree = levelWeights === 'free';
    const rng = new Rng(seed);
    this.tokens = parameter([levels, dim], () => INITIAL_DEVIATION * rng.normal());
    this.hidden = new Linear({ inputDim: dim, outputDim: dim, seed: rng.seed() });
    this.score = new Linear({ inputDim: dim, outputDim: 1, bias: this.isFree, seed: rng.seed() });
    const { bias } = this.score;
    if (bias) tidy(() => bias.assign(tf.fill([1], 1 / levels)));
  }

  /** The `Wᵢ`, `[levels]`. They do not depend on the input. */
  levelWeights(): tf.Tensor1D {
    return tidy(() => {
      const scores = tf.reshape<tf.Rank.R1>(this.score.forward(relu(this.hidden.forward(this.tokens))), [-1]);
      return this.isFree ? scores : softmax(scores);
    });
  }

  /**
   * Sums every tensor in a nest of plain objects. A list of tensors or a mask is refused; other values are passed on.
   *
   * @param outputs - Each tensor is `[levels · B, ...]`, level after level, and becomes `[B, ...]`.
   */
  forward<Outputs>(outputs: Outputs): Outputs {
    const [levels] = this.tokens.shape;
    return tidy(() => {
      const weights = tf.reshape(this.levelWeights(), [1, levels]);
      return mapTensors(outputs, (tensor) => {
        const [rows, ...rest] = tensor.shape;
        if (rows % levels !== 0)
          throw new RangeError(
            `LevelAggregation: [${tensor.shape.join(', ')}] does not hold the rows of ${levels} levels.`,
          );
        return tf.reshape(tf.matMul(weights, tf.reshape(tensor, [levels, -1])), [rows / levels, ...rest]);
      });
    });
  }
}
