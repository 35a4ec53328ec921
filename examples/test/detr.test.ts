import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as tf from '@tensorflow/tfjs';
import { Mask } from '@vtg/core';
import { momentDetr } from '@vtg/pipeline';
import { beforeAll, expect, test, vi } from 'vitest';
import { generateData } from '../../packages/pipeline/src/commands/demo/generate.js';
import { folderWith } from '../../test/scratch.js';
import evidenceDetr from '../evidence-detr.js';
import filteredDetr from '../filtered-detr.js';
import { example, vtgIn } from './run.js';

const DATA = ['--train', 'train.jsonl', '--val', 'val.jsonl', '--features', 'features', '--text', 'glove.txt'];
const SMALL = ['dim=32', 'heads=2', 'layers=1', 'queries=3', 'inputDropout=0', 'rate=0.005', 'crop=0'];

const folder = folderWith();
const vtg = vtgIn(folder);
const read = (path: string): string => readFileSync(example(path), 'utf8');

vi.stubEnv('VTG_CACHE', folderWith());
beforeAll(() => generateData(folder, { train: 400, val: 30, test: 1 }));

/** The best held-out mIoU, and what the command warned of. */
async function train(model: string, epochs: number) {
  const [out, settings] = [folderWith(), SMALL.flatMap((setting) => ['--set', setting])];
  const { stderr } = await vtg('train', '--model', model, DATA, settings, '--epochs', epochs, '--out', out);
  const log = readFileSync(join(out, 'log.jsonl'), 'utf8').trim().split('\n');
  return {
    mIoU: Math.max(...log.map((line) => JSON.parse(line).validation.mIoU)),
    warnings: stderr.match(/.*first update.*/g),
  };
}

test.each(['filtered-detr.ts', 'evidence-detr.ts'])('the guide shows %s as it is', (name) => {
  expect(read('../docs/composing.md')).toContain(read(name).replace(/^.*\n/, ''));
});

test('the filter changes the spans, and the evidence only their logits', () => {
  const sequence = (steps: number) => ({
    values: tf.randomNormal([1, steps, 4], 0, 1, 'float32', steps),
    mask: Mask.full(1, steps),
  });
  const pair = { video: sequence(9), query: sequence(3) };
  const [plain, filtered, evidence] = [momentDetr, filteredDetr, evidenceDetr].map(({ create }) => {
    const { spans, logits } = create({ videoDim: 4, textDim: 4, dim: 8, seed: 0 }).forward(pair);
    return { spans: spans.arraySync(), logits: logits.arraySync() };
  });
  expect(filtered.spans).not.toEqual(plain.spans);
  expect(evidence.spans).toEqual(plain.spans);
  expect(evidence.logits).not.toEqual(plain.logits);
});

// A model that ignores the video scores about 20.
test.each(['filtered-detr.ts', 'evidence-detr.ts'])('%s learns, with no idle weight and no leak', async (name) => {
  const { mIoU, warnings } = await train(example(name), 6);
  expect(mIoU).toBeGreaterThan(45);
  expect(warnings).toBeNull();
});

test("a copy of the model's file trains, as the guide says", async () => {
  const source = read('../packages/pipeline/src/moment-detr.ts').replace("kind: 'moment-detr'", "kind: 'copy'");
  writeFileSync(join(folder, 'copy.ts'), `${source}export default momentDetr;`);
  expect((await train('copy.ts', 1)).mIoU).toBeGreaterThan(0);
});
