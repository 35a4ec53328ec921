import { writeFileSync } from 'node:fs';
import { evaluate, parseAnnotations, parsePredictions } from '@vtg/metrics';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { expectClose } from '../../../test/close.js';
import { toLine } from '../src/commands/prediction-lines.js';
import { generatedCase } from './generated-case.js';
import { parseLines, readLines, toLines, vtg } from './run-vtg.js';

const LEADERBOARD = { format: 'qvhighlights', top: 10 };
const lineOf = (duration, found, options = LEADERBOARD) =>
  JSON.parse(toLine({ id: 1, query: 'q', video: 'v', duration }, { moments: [], ...found }, options));
const ranked = (spans) => spans.map(([start, end], at) => ({ start, end, score: 1 / 2 ** at }));

test.each([
  [1, [1, 3, 5, 7, 9], 5, [2, 6]],
  [3, [1, 5], 6, [1, 3, 5]],
  [1.5, [4, 8], 6.5, [5, 8, 8]],
])('saliency with a step of %s s is averaged over whole clips of 2 s', (step, scores, duration, expected) => {
  expectClose(lineOf(duration, { saliency: { step, scores } }, { top: 1 }).pred_saliency_scores, expected);
});

test('a model with no saliency gets no such field', () => {
  expect(lineOf(9, {})).not.toHaveProperty('pred_saliency_scores');
});

test('windows are snapped, kept inside the video, widened if empty and dropped if repeated', () => {
  const moments = ranked([
    [3.2, 9],
    [4.4, 8.1],
    [5.2, 5.8],
    [7.9, 11.5],
    [11.1, 11.5],
  ]);
  const { pred_relevant_windows: windows } = lineOf(11.5, { moments }, { ...LEADERBOARD, top: 4 });
  expect(windows.map(String)).toEqual(['4,8,1', '4,6,0.25', '8,10,0.125', '0,10,0']);
});

test('there are ten distinct windows, best first, wherever the video has room', () => {
  const share = fc.double({ min: 0, max: 1, noNaN: true });
  fc.assert(
    fc.property(
      fc.integer({ min: 20, max: 400 }),
      fc.array(fc.tuple(share, share), { maxLength: 15 }),
      (tenths, shares) => {
        const [duration, clips] = [tenths / 10, Math.floor(tenths / 20)];
        const moments = ranked(shares.map((pair) => pair.map((x) => x * duration).sort((a, b) => a - b)));
        const windows = lineOf(duration, { moments }).pred_relevant_windows;
        expect(windows).toHaveLength(Math.min(10, (clips * (clips + 1)) / 2));
        expect(new Set(windows.map(([start, end]) => `${start} ${end}`)).size).toBe(windows.length);
        expect(
          windows.every(([start, end]) => start % 2 === 0 && end % 2 === 0 && start < end && end <= duration),
        ).toBe(true);
        expect(windows).toEqual(windows.toSorted((a, b) => b[2] - a[2]));
      },
    ),
  );
});

test('a leaderboard file keeps the types of its IDs, and is scored for highlights', async () => {
  const { train, predict, file } = await generatedCase();
  await vtg(train());
  const rated = { relevant_clip_ids: [0], saliency_scores: [[4, 4, 4]] };
  const queries = readLines(file('test.jsonl')).map((record, at) => ({
    ...record,
    ...rated,
    qid: at % 2 ? `${at}` : at,
  }));
  writeFileSync(file('test.jsonl'), toLines(queries));
  const printed = await vtg(predict({ format: 'qvhighlights' }));
  const lines = parseLines(printed);
  expect(lines).toMatchObject(
    queries.map(({ qid, duration }) => ({ qid, pred_saliency_scores: { length: Math.floor(duration / 2) } })),
  );
  for (const { pred_relevant_windows: windows } of lines)
    expect(windows.filter(([start, end, score]) => start % 2 === 0 && end % 2 === 0 && score > 0)).toHaveLength(10);
  const { brief } = evaluate(parseAnnotations(toLines(queries)).annotations, parsePredictions(printed));
  expect(brief['HL-min-VeryGood-mAP']).toBeGreaterThan(0);
});
