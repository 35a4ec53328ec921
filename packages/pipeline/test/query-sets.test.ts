import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { rewrite } from '../../../bench/open-vocabulary/rewrite.mjs';
import { writeQuerySets } from '../../../bench/open-vocabulary/sets.mjs';
import { folderWith } from '../../../test/scratch.js';

const toLines = (records: object[]) => records.map((record) => JSON.stringify(record)).join('\n');
const recordsOf = (videos: string[], sentence: string) =>
  videos.map((vid, qid) => ({ qid, vid, query: `${sentence} ${qid}`, relevant_windows: [[qid, 30]], note: qid }));

const charades = recordsOf([...'AAAAAABBBCCD'], 'a chef throws pillow');
const highlights = recordsOf(['x_0.0_150.0', 'x_150.0_300.0', 'y_0.0_150.0', 'y_150.0_300.0'], 'cat');
const paraphrases = [
  { qid: 0, paraphrases: ['The query is a cat.', 'Is it a cat?', 'A cat.', 'a kitten', 'a feline'] },
  { qid: 1, paraphrases: ['a cat naps', 'cat'] },
  { qid: 2, paraphrases: [] },
];

function write(files = {}) {
  const data = folderWith({
    'charades/test-ood.jsonl': toLines(charades),
    'qvhighlights/highlight_val_release.jsonl': toLines(highlights),
    'qvhighlights/highlight_test_with_gt.jsonl': toLines(recordsOf(['z'], 'a cat naps')),
    'qvhighlights/paraphrases-val.jsonl': toLines(paraphrases),
    ...files,
  });
  const counts = writeQuerySets(data, join(data, 'out'));
  const lines = (name: string) =>
    readFileSync(join(data, 'out', `${name}.jsonl`), 'utf8')
      .trim()
      .split('\n');
  return { counts, read: (name: string) => lines(name).map((line) => JSON.parse(line)) };
}

describe('writeQuerySets', () => {
  const { counts, read } = write();

  it('rewrites the sentences and nothing else', () => {
    expect(read('charades-rewritten')).toEqual(charades.map((one) => ({ ...one, query: rewrite(one.query) })));
  });

  it('takes the first paraphrase with an unseen word, else the first, else the query', () => {
    const sentences = read('qvhighlights-paraphrased').map(({ query }) => query);
    expect(sentences).toEqual(['a kitten', 'a cat naps', 'cat 2', 'cat 3']);
    expect(counts).toEqual({ withUnseenWord: 1, withoutUnseenWord: 1, withoutParaphrase: 2 });
  });

  it.each([
    ['charades', 'rewritten', charades],
    ['qvhighlights', 'paraphrased', highlights],
  ])('shuffles %s across source videos, alike in both wordings and in every run', (name, wording, records) => {
    const [shuffled, reworded] = [read(`${name}-shuffled`), read(`${name}-${wording}`)];
    const order = shuffled.map(({ query }) => records.findIndex((record) => record.query === query));
    expect(order.toSorted((a, b) => a - b)).toEqual(records.map((_, i) => i));
    expect(records.filter(({ vid }, i) => vid[0] === records[order[i]].vid[0])).toEqual([]);
    expect(shuffled).toEqual(records.map((record, i) => ({ ...record, query: records[order[i]].query })));
    expect(read(`${name}-${wording}-shuffled`)).toEqual(
      records.map((record, i) => ({ ...record, query: reworded[order[i]].query })),
    );
    expect(write().read(`${name}-shuffled`)).toEqual(shuffled);
  });

  it.each([
    ['charades/test-ood.jsonl', toLines(recordsOf([...'AAB'], 'cat')), 'test-ood.jsonl: one video has most'],
    ['qvhighlights/paraphrases-val.jsonl', '\n{"qid": 0}', 'paraphrases-val.jsonl, line 2: expected "qid" and a list'],
  ])('refuses a bad %s', (name, content, message) => {
    expect(() => write({ [name]: content })).toThrow(message);
  });
});
