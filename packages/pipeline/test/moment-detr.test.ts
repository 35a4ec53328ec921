import { readFileSync } from 'node:fs';
import { checkModule } from '@vtg/core/testing';
import { useFastBackend } from '@vtg/kernels';
import { expect, test } from 'vitest';
import { MomentDetr } from '../src/moment-detr.js';

test('Moment-DETR keeps every law', async () => {
  await useFastBackend();
  const report = await checkModule({
    create: (seed) =>
      new MomentDetr({ videoDim: 6, textDim: 5, dim: 4, heads: 2, layers: 1, queries: 3, dropout: 0.1, seed }).freeze(
        'query.unknown',
      ),
    inputs: { video: 'B T 6', query: 'B L 5' },
    forward: (model, inputs, ctx) => model.forward(inputs, ctx),
  });
  expect(report.passed).toHaveLength(8);
});

test('its file is short, and imports only what a user can', () => {
  const source = readFileSync(new URL('../src/moment-detr.ts', import.meta.url), 'utf8');
  expect(source.match(/(?<=from ')[^']+/g)).toEqual(['@tensorflow/tfjs', '@vtg/core']);
  expect(source.split('\n').filter((line) => !/^\s*(\/[/*]|\*|$)/.test(line)).length).toBeLessThanOrEqual(155);
});
