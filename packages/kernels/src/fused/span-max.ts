import { axesOf, wholeNumber } from '../runtime/launch.js';
import { type Fused, indexOperand, maskOperand } from './definition.js';

export const spanMax: Fused<'VtgSpanMax'> = {
  name: 'VtgSpanMax',
  forward(launcher, { x }, { mask, spans }) {
    const [B, T, D] = axesOf('The input', x, 3);
    wholeNumber('The number of steps', T, 0, 2 ** 24); // The winning steps are stored as floats.
    const N = spans.length;
    const lengths = spans.map(({ first, last }) => wholeNumber("A span's length", last + 1 - first, 0));
    // The kernel saves work where each span holds the one before it, so it goes the way in which more of them grow.
    const growth = lengths.reduce((sum, length, at) => sum + Math.sign(length - (lengths[at - 1] ?? length)), 0);
    const edges = spans.flatMap(({ first, last }) => [first, last + 1]);
    const [out, winners] = [launcher.allocate([B, N, D]), launcher.allocate([B, N, D])];
    launcher.run(
      'span_max',
      2 * B * Math.max(N, T) * D,
      [
        [out, B * N * D],
        [winners, B * N * D],
        [x, B * T * D],
        maskOperand(mask, B * T),
        indexOperand(edges, 2 * N, T + 1),
      ],
      [B, T, D, N, Number(growth < 0)],
    );
    return [out, winners];
  },
  backward: (launcher, { dy, outputs: [, winners] }, { mask }) => ({
    x() {
      const [B, N, D] = winners.shape;
      const [, T] = mask.shape;
      const dx = launcher.allocate([B, T, D]);
      launcher.run(
        'span_max_gradient',
        3 * B * N * D,
        [
          [dx, B * T * D],
          [dy, B * N * D],
          [winners, B * N * D],
        ],
        [B, T, D, N],
      );
      return dx;
    },
  }),
};
