import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseAnnotations, splitByUnseenWords, unseenWords } from '@vtg/metrics';
import { describe, expect, it } from 'vitest';
import { writeQuerySets } from '../../../bench/open-vocabulary/sets.mjs';
import { folderWith } from '../../../test/scratch.js';

const data = process.env.VTG_DATA as string;
const out = folderWith();
const counts = writeQuerySets(data, out);
const read = (...path: string[]) => parseAnnotations(readFileSync(join(...path), 'utf8')).annotations;
const textsOf = (annotations: { query: string }[]) => annotations.map(({ query }) => query);

describe('the model-written Charades set', () => {
  const training = textsOf(read(data, 'charades/train.jsonl'));
  const rewritten = read(out, 'charades-rewritten.jsonl');

  it('has an unseen word in every query, and one, two and more in about the shares of Charades-OV', () => {
    const [closed, ...open] = splitByUnseenWords(rewritten, training);
    expect(closed).toEqual([]);
    for (const [i, share] of [0.3, 0.4, 0.3].entries()) expect(open[i].length / 742).toBeCloseTo(share, 1);
  });

  it('keeps everything but the sentences', () => {
    const originals = read(data, 'charades/test-ood.jsonl');
    expect(rewritten).toEqual(originals.map((original) => ({ ...original, query: expect.any(String) })));
  });

  it('does not lean on one word', () => {
    const [commonest] = unseenWords(textsOf(rewritten), training);
    expect(commonest.count).toBeLessThan(rewritten.length / 10);
  });
});

it("counts QVHighlights' paraphrases without an unseen word as the metrics do", () => {
  const training = textsOf(read(data, 'qvhighlights/highlight_test_with_gt.jsonl'));
  const [closed] = splitByUnseenWords(read(out, 'qvhighlights-paraphrased.jsonl'), training);
  expect(counts).toEqual({
    withUnseenWord: 1550 - closed.length,
    withoutUnseenWord: closed.length,
    withoutParaphrase: 0,
  });
});
