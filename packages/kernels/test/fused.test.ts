import * as tf from '@tensorflow/tfjs';
import { describe, test } from 'vitest';
import { adamwUpdate, sumOfSquares } from '../../core/src/ops/updates.js';
import { upTo } from './agreement.js';
import { testFusedKernels } from './fused-cases.js';
import { expectAgreement, forAll } from './harness.js';

describe('each fused kernel agrees with its portable form', () => {
  testFusedKernels({ expectAgreement, forAll });

  test('AdamW and the sum of squares', () =>
    forAll({ N: upTo(3000), step: upTo(50) }, ({ N, step }) => {
      const numbers = { rate: 0.1, beta1: 0.8, beta2: 0.95, epsilon: 0.01, weightDecay: 0.3, gradientScale: 0.5, step };
      return {
        runs: ['VtgAdamW', 'VtgSumOfSquares'],
        shapes: [[N], [N], [2, N]],
        differentiate: false,
        op: ([weight, gradient, moments]) => [
          ...adamwUpdate(weight, gradient, tf.abs(moments), numbers),
          sumOfSquares([weight, moments]),
        ],
      };
    }));
});
