import { existsSync, readFileSync } from 'node:fs';
import { evaluate, parseAnnotations, parsePredictions } from '@vtg/metrics';
import { expect, test } from 'vitest';
import { generatedCase } from './generated-case.js';
import { readLines, vtg } from './run-vtg.js';

test.each([
  ['mAP', 'MR-full-mAP'],
  ['MR-full-mAP@0.5', 'MR-full-mAP@0.5'],
  ['R5@0.5', 'R5@0.5'],
  ['HL-min-Good-mAP', 'HL-min-Good-mAP'],
])('select=%s keeps the epoch with the highest score, which is that of vtg score', async (select, key) => {
  const { train, predict, file, edit } = await generatedCase();
  const rated = {
    relevant_clip_ids: [1, 4],
    saliency_scores: [
      [4, 3, 1],
      [2, 3, 4],
    ],
  };
  edit('val.jsonl', { 1: rated, 2: rated });
  await vtg(train({ epochs: 3, set: [`select=${select}`, 'rate=0.02'] }));
  await vtg(predict({ queries: file('val.jsonl'), out: file('val-answers.jsonl') }));
  const read = (name) => readFileSync(file(name), 'utf8');
  const truth = parseAnnotations(read('val.jsonl')).annotations;
  const { brief, diagnostics } = evaluate(truth, parsePredictions(read('val-answers.jsonl')));
  const scores = readLines(file('run/log.jsonl')).map(({ validation }) => validation[select]);
  expect(Math.max(...scores)).toBeGreaterThan(0);
  expect(Math.max(...scores)).toBe({ ...brief, ...diagnostics }[key]);
});

test('a score that the data do not support is refused before any training, with those that they do', async () => {
  const { train, file } = await generatedCase();
  await expect(vtg(train({ set: 'select=HL-min-Good-mAP' }))).rejects.toThrow(/must be one of last, R1@0.3, .* mAP, /);
  expect(existsSync(file('run'))).toBe(false);
});
