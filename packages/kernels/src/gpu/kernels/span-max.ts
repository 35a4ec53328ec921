import type { GpuFused } from '../launcher.js';
import { elementwise } from './elementwise.js';
import { isReal, maskBits } from './snippets.js';

export const spanMax: GpuFused<'VtgSpanMax'> = {
  name: 'VtgSpanMax',
  forward(launcher, { x }, attrs) {
    const [batch, steps, dim] = x.shape;
    const [spans, mask] = [attrs.spans.length, maskBits(attrs.mask)];
    const [out, winners] = [launcher.allocate([batch, spans, dim]), launcher.allocate([batch, spans, dim])];
    launcher.run({
      name: 'span maximum',
      outputs: { out, winners },
      inputs: { x, mask, edges: Uint32Array.from(attrs.spans.flatMap(({ first, last }) => [first, last + 1])) },
      sizes: { steps, dim, spans },
      count: batch * spans * dim,
      declarations: isReal(mask),
      // A winner of -1 means that there is none. Of equals the earlier step wins, and NaN wins over all.
      body: `
        let span = i / p.dim % p.spans;
        let start = i / p.dim / p.spans * p.steps;
        var best = 0.0;
        var winner = -1.0;
        for (var t = edges[2 * span]; t < edges[2 * span + 1]; t++) {
          let rival = x[(start + t) * p.dim + i % p.dim];
          let isNan = (bitcast<u32>(rival) & 0x7fffffff) > 0x7f800000;
          if (isReal(start + t) && (winner < 0 || rival > best || isNan)) { best = rival; winner = f32(t); }
        }
        out[i] = best;
        winners[i] = winner;`,
    });
    return [out, winners];
  },
  backward: (launcher, { dy, outputs: [, winners] }, { mask }) => ({
    x() {
      const [[batch, spans, dim], [, steps]] = [winners.shape, mask.shape];
      return elementwise(launcher, [batch, steps, dim], {
        name: 'span maximum gradient',
        inputs: { dy, winners },
        sizes: { steps, dim, spans },
        body: `
          var sum = 0.0;
          for (var span = 0u; span < p.spans; span++) {
            let at = (i / p.dim / p.steps * p.spans + span) * p.dim + i % p.dim;
            if (winners[at] == f32(i / p.dim % p.steps)) { sum += dy[at]; }
          }
          out[i] = sum;`,
      });
    },
  }),
};
