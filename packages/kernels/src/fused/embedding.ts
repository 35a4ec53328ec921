import { axesOf } from '../runtime/launch.js';
import { type Fused, indexOperand } from './definition.js';

export const embedding: Fused<'VtgEmbedding'> = {
  name: 'VtgEmbedding',
  forward(launcher, { table }, { ids }) {
    const [V, D] = axesOf('The table', table, 2);
    const N = ids.length;
    const out = launcher.allocate([N, D]);
    launcher.run('embedding', N * D, [[out, N * D], [table, V * D], indexOperand(ids, N, V)], [N, D]);
    return out;
  },
  backward: (launcher, { dy, table }, { ids }) => ({
    table() {
      const [V, D] = table.shape;
      const N = ids.length;
      const out = launcher.allocate(table.shape);
      launcher.run('embedding_gradient', (N + V) * D, [[out, V * D], [dy, N * D], indexOperand(ids, N, V)], [N, D, V]);
      return out;
    },
  }),
};
