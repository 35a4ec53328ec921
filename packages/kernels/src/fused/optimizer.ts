import { sizeOf } from '../runtime/launch.js';
import type { Fused } from './definition.js';

export const adamw: Fused<'VtgAdamW'> = {
  name: 'VtgAdamW',
  forward(launcher, { weight, gradient, moments }, { rate, beta1, beta2, epsilon, weightDecay, step, gradientScale }) {
    const size = sizeOf(weight.shape);
    const outputs = [launcher.allocate(weight.shape), launcher.allocate(moments.shape)];
    const corrections = [rate / (1 - beta1 ** step), 1 / (1 - beta2 ** step)];
    launcher.run(
      'adamw',
      4 * size,
      [
        [outputs[0], size],
        [outputs[1], 2 * size],
        [weight, size],
        [gradient, size],
        [moments, 2 * size],
      ],
      [size, beta1, beta2, epsilon, gradientScale, 1 - rate * weightDecay, ...corrections],
    );
    return outputs;
  },
};

export const sumOfSquares: Fused<'VtgSumOfSquares'> = {
  name: 'VtgSumOfSquares',
  forward(launcher, tensors) {
    const total = launcher.filled([], 0);
    for (const tensor of Object.values(tensors)) {
      const size = sizeOf(tensor.shape);
      launcher.run(
        'add_squares',
        0,
        [
          [total, 1],
          [tensor, size],
        ],
        [size],
      );
    }
    return total;
  },
};
