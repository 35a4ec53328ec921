import type { GpuFused } from '../launcher.js';
import { elementwise } from './elementwise.js';

/** The ids in rising order, and then the place that each came from. */
function sortedIds(ids: readonly number[]): Uint32Array {
  const places = Array.from(ids.keys()).sort((a, b) => ids[a] - ids[b]);
  return Uint32Array.from([...places.map((place) => ids[place]), ...places]);
}

export const embedding: GpuFused<'VtgEmbedding'> = {
  name: 'VtgEmbedding',
  forward: (launcher, { table }, { ids }) =>
    elementwise(launcher, [ids.length, table.shape[1]], {
      name: 'embedding',
      inputs: { table, ids: Uint32Array.from(ids) },
      sizes: { dim: table.shape[1] },
      body: 'out[i] = table[ids[i / p.dim] * p.dim + i % p.dim];',
    }),
  // WGSL has no atomic sum of floats, so each row of the table looks for its own uses.
  backward: (launcher, { dy, table }, { ids }) => ({
    table: () =>
      elementwise(launcher, table.shape, {
        name: 'embedding gradient',
        inputs: { dy, sorted: sortedIds(ids) },
        sizes: { dim: table.shape[1], uses: ids.length },
        body: `
          let id = i / p.dim;
          var low = 0u;
          var high = p.uses;
          while (low < high) {
            let middle = (low + high) / 2;
            if (sorted[middle] < id) { low = middle + 1; } else { high = middle; }
          }
          var sum = 0.0;
          for (; low < p.uses && sorted[low] == id; low++) { sum += dy[sorted[p.uses + low] * p.dim + i % p.dim]; }
          out[i] = sum;`,
      }),
  }),
};
