// Holds the head of filtered-evidence.mjs to the module laws.
//   node examples/check-head.mjs
import { tidy } from '@vtg/core';
import { checkModule } from '@vtg/core/testing';
import { useFastBackend } from '@vtg/kernels';
import { Head } from './filtered-evidence.mjs';

/** The whole video and its second half stand in for a pool. */
const pool = (steps) => [0, steps >> 1].map((first) => ({ first, last: steps - 1 }));

await useFastBackend();
const report = await checkModule({
  create: (seed) => new Head({ videoDim: 5, textDim: 3, dim: 8, seed }),
  inputs: { video: 'B T 5', query: 'B L 3' },
  // Both outputs, so that every parameter is reached.
  forward: (head, { video, query }, ctx) => ({
    choice: head.forward({ video, query, spans: video.mask.lengths.map(pool) }, ctx),
    proposals: tidy(() => head.proposals.forward(head.temporal.forward(video, ctx), ctx)),
  }),
});
console.log(report);
