import { axesOf, type Operand } from '../runtime/launch.js';
import { multiply } from '../runtime/products.js';
import { type Fused, maskOperand } from './definition.js';

const workOf = (steps: number, H: number): number => steps * H * (10 + H / 4);

export const lstm: Fused<'VtgLstm'> = {
  name: 'VtgLstm',
  forward(launcher, { gates, weight }, { mask, reverse }) {
    const [B, T] = axesOf('The gates', gates, 3);
    const [, H] = axesOf('The weight', weight, 2);
    // The result, what each step keeps for its gradient, and the state that it began with.
    const outputs = [H, 5 * H, H].map((width) => [launcher.allocate([B, T, width]), B * T * width] as const);
    const inputs: Operand[] = [[gates, B * T * 4 * H], [weight, 4 * H * H], maskOperand(mask, B * T)];
    launcher.run('lstm', workOf(B * T, H), [...outputs, ...inputs], [B, T, H, Number(reverse)]);
    return outputs.map(([tensor]) => tensor);
  },
  backward: (launcher, { dy, weight, outputs: [, kept, earlier] }, { mask, reverse }) => ({
    'gates weight'() {
      const [B, T, H] = earlier.shape;
      const gates = launcher.allocate([B, T, 4 * H]);
      launcher.run(
        'lstm_gradient',
        workOf(B * T, H),
        [[gates, B * T * 4 * H], [dy, B * T * H], [kept, B * T * 5 * H], [weight, 4 * H * H], maskOperand(mask, B * T)],
        [B, T, H, Number(reverse)],
      );
      const product = { rows: 4 * H, columns: H, depth: B * T, transposeA: true };
      return [gates, multiply(launcher, weight.shape, gates, earlier, product)];
    },
  }),
};
