import * as tf from '@tensorflow/tfjs';
import { characteristicFunction, expectShapes, linear, Rng, tidy, wholeMean } from '@vtg/core';
import { expectCounts, wholeCount } from '@vtg/core/internal';

const KNOTS = 17;
const SPACING = 3 / (KNOTS - 1);

/** Options of {@link sigreg}. */
export interface SigregOptions {
  /** Draws the directions. Left out, they are unpredictable. */
  readonly rng?: Rng;
  /** How many to draw. Default 256. */
  readonly directions?: number;
}

function unitVectors(count: number, dim: number, rng: Rng): tf.Tensor2D {
  const values = new Float32Array(count * dim);
  for (let first = 0; first < values.length; first += dim) {
    let squares = 0;
    for (let i = first; i < first + dim; i++) {
      values[i] = rng.normal();
      squares += values[i] ** 2;
    }
    const length = Math.sqrt(squares) || 1;
    for (let i = first; i < first + dim; i++) values[i] /= length;
  }
  return tf.tensor2d(values, [count, dim]);
}

/**
 * SIGReg (Balestriero and LeCun, 2025; F2G, Eq. 8): how far samples are from `N(0, I)`. It is the mean, over random
 * directions, of the Epps-Pulley statistic `N ∫ |φ̂(t) - φ(t)|² φ(t) dt` on `[-3, 3]`, with `φ(t) = exp(-t² / 2)`.
 *
 * True normal samples give about 1.05 for any N, and N samples that are all zero give 0.402 N. In training on
 * several ranks, the samples of all ranks count.
 *
 * @param samples - `[N, D]`.
 */
export function sigreg(samples: tf.Tensor2D, { rng = new Rng(), directions = 256 }: SigregOptions = {}): tf.Scalar {
  const { N, D } = expectShapes('sigreg', { samples: [samples, 'N D'] });
  expectCounts('sigreg', { directions, 'the number of samples': N });
  const normal = Array.from({ length: KNOTS }, (_, knot) => Math.exp(-((knot * SPACING) ** 2) / 2));
  // The trapezoid rule, with the negative half folded onto the positive one.
  const weights = normal.map((value, knot) => value * SPACING * (knot === 0 || knot === KNOTS - 1 ? 1 : 2));
  return tidy(() => {
    const projected = linear(samples, unitVectors(directions, D, rng));
    const found = wholeMean(characteristicFunction(projected, KNOTS, SPACING), N);
    const wanted = tf.tensor3d([...normal, ...normal.map(() => 0)], [2, KNOTS, 1]);
    const errors = tf.mul(tf.square(tf.sub(found, wanted)), tf.tensor2d(weights, [KNOTS, 1])); // [2, KNOTS, directions]
    return tf.mul(tf.sum(errors), wholeCount(N) / directions);
  });
}
