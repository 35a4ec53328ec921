import * as tf from '@tensorflow/tfjs';
import { embedding } from '../ops/embedding.js';
import { expectChoice, expectCounts, expectShapes } from '../ops/expect.js';
import { Rng } from '../ops/rng.js';
import type { Sequence } from '../ops/sequence.js';
import { tidy } from '../ops/tidy.js';
import { Module, type Seeded } from './module.js';
import { parameter } from './parameter.js';

/** How a layer learns where a step is. */
export type Positions = 'none' | 'sinusoidal' | 'learned';

export const POSITIONS: readonly Positions[] = ['none', 'sinusoidal', 'learned'];

/** Options of {@link PositionalEncoding}. */
export interface PositionalEncodingOptions extends Seeded {
  /** The width of the input and of the output. */
  readonly dim: number;
  /** Which encoding is added. Default `'sinusoidal'`. */
  readonly kind?: Positions;
  /** The rows of a learned table. Later steps share the last row, so it caps no length. Default 128. */
  readonly tableSize?: number;
}

/**
 * Adds a vector `p` for each position: a learned one, or these sinusoids.
 *
 * ```math
 * \begin{aligned}
 * y_t &= x_t + p_t \\
 * p_{t,2k} &= \sin(t / 10000^{2k / \mathit{dim}}) \\
 * p_{t,2k+1} &= \cos(t / 10000^{2k / \mathit{dim}})
 * \end{aligned}
 * ```
 *
 * @example
 * new PositionalEncoding({ dim: 16 }).forward(video).values.shape; // [2, 9, 16]
 */
export class PositionalEncoding extends Module {
  /** `[tableSize, dim]`, if the positions are learned. */
  readonly weight?: tf.Variable;
  private readonly dim: number;
  private readonly kind: Positions;

  constructor({ dim, kind = 'sinusoidal', tableSize = 128, seed }: PositionalEncodingOptions) {
    super();
    expectCounts('PositionalEncoding', { dim, tableSize });
    expectChoice('PositionalEncoding', 'kind', kind, POSITIONS);
    const rng = new Rng(seed);
    if (kind === 'learned') this.weight = parameter([tableSize, dim], () => rng.normal());
    this.dim = dim;
    this.kind = kind;
  }

  /** `[B, T, dim]` to the same shape. */
  forward(x: Sequence): Sequence {
    const { T } = expectShapes('PositionalEncoding', { x: [x, 'B T D'] }, { D: this.dim });
    const values = this.kind === 'none' ? tf.clone(x.values) : tidy(() => tf.add<tf.Tensor3D>(x.values, this.table(T)));
    return { values, mask: x.mask };
  }

  private table(steps: number): tf.Tensor2D {
    const { weight, dim } = this;
    if (weight) {
      const rows = Array.from({ length: steps }, (_, step) => Math.min(step, weight.shape[0] - 1));
      return embedding(weight, rows);
    }
    const waves = new Float32Array(steps * dim);
    for (let channel = 0; channel < dim; channel++) {
      const wave = channel % 2 === 0 ? Math.sin : Math.cos;
      const frequency = 10_000 ** (-(channel - (channel % 2)) / dim);
      for (let step = 0; step < steps; step++) waves[step * dim + channel] = wave(step * frequency);
    }
    return tf.tensor2d(waves, [steps, dim]);
  }
}
