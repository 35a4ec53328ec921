import { expect, test } from 'vitest';
import { findPython } from '../../bench/speed/python.mjs';
import { folderWith } from '../../test/scratch.js';
import { example, numbersAfter, run, runExample } from './run.js';

test('SEE gives four tokens for a span of any length, and leaves no tensor', async () => {
  expect((await runExample('see.mjs')).trim().split('\n')).toEqual([
    'Steps 0 to 3: 4 tokens of width 16',
    'Steps 4 to 22: 4 tokens of width 16',
    'Steps 23 to 29: 4 tokens of width 16',
    'Tensors left: 0',
  ]);
});

test('an encoder collapses without SIGReg, and has unit spread with it', async () => {
  const printed = await runExample('sigreg.mjs');
  const [collapsed, regularised] = ['at 0,', 'at 0.05,'].map((label) => numbersAfter(label, printed));
  expect(collapsed).toEqual(new Array(4).fill(expect.closeTo(0, 1)));
  expect(regularised.map((spread) => Math.abs(spread - 1) < 0.2)).toEqual([true, true, true, true]);
});

test("a language model's answers are scored", async () => {
  // Their IoUs are 0.92, 0.6 and 1, and one names no span.
  const printed = await runExample('score.mjs');
  expect(numbersAfter('R1@0.5', printed)).toEqual([75, 50, 100]);
  expect(numbersAfter('R1@0.7', printed)[0]).toBe(50);
});

test('the new head keeps the laws, with none waived', async () => {
  const printed = await runExample('check-head.mjs');
  expect(printed).toContain('gradients agree with finite differences');
  expect(printed).toContain('waived: []');
});

test('weights come from PyTorch, are trained, and give the same loss back there', async () => {
  const [python, folder] = [findPython(), folderWith()];
  await run(python, [example('pytorch/tagger.py'), 'save', folder]);
  const ours = await runExample('pytorch/tagger.mjs', folder);
  const theirs = (await run(python, [example('pytorch/tagger.py'), 'load', folder])).stdout;
  expect(numbersAfter('from PyTorch:', ours)[0]).toBeLessThan(1e-4);
  const [after] = numbersAfter('after training:', ours);
  expect(after).toBeLessThan(numbersAfter('before training:', ours)[0] / 2);
  expect(numbersAfter('in PyTorch:', theirs)[0]).toBeCloseTo(after, 4);
});
