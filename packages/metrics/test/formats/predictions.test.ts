import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parsePredictions } from '../../src/index.js';
import { scored, some, span } from '../arbitraries.js';

const read = (text: string) => parsePredictions(text, { source: 'p' });
const withWindows = (windows: string) => `{"qid": 1, "pred_relevant_windows": ${windows}}`;

describe('parsePredictions', () => {
  it('reads back every field, from numbers or from strings', () => {
    const real = fc.double({ noNaN: true, noDefaultInfinity: true }).map((value) => value + 0);
    const prediction = fc.record({
      video: fc.constantFrom('a', '7'),
      moments: fc.array(fc.record({ start: real, end: real, score: real })),
      saliency: fc.array(real),
      confidence: real,
      pool: fc.array(span),
      cited: fc.nat(),
      centerScores: fc.array(real),
    });
    fc.assert(
      fc.property(some(prediction), fc.boolean(), (all, quoted) => {
        const lines = all.map((one, qid) => {
          const record = {
            qid,
            vid: one.video,
            pred_relevant_windows: one.moments.map(({ start, end, score }) => [start, end, score]),
            pred_saliency_scores: one.saliency,
            pred_confidence: one.confidence,
            pred_pool: one.pool.map(({ start, end }) => [start, end]),
            pred_cited: one.cited,
            pred_center_scores: one.centerScores,
          };
          return JSON.stringify(record, (_, value) => (quoted && typeof value === 'number' ? String(value) : value));
        });
        const expected = all.map((one, i) => ({ ...one, id: quoted ? String(i) : i, origin: `p, line ${i + 1}` }));
        expect(read(lines.join('\r\n'))).toEqual(expected);
      }),
    );
  });

  it('wants an answer to be text only where it is read', () => {
    expect(read('{"qid": 1, "answer": 2, "pred_relevant_windows": [[0, 1]]}')[0].moments).toHaveLength(1);
    expect(() => read('{"qid": 1, "answer": 2}')).toThrow('answer must be text');
  });

  it("reads a model's answer, unless the record has windows", () => {
    const [spoken, both] = read(
      '[{"qid": 1, "answer": "3 to 9"}, {"qid": 2, "answer": "3 to 9", "pred_relevant_windows": [[1, 2]]}]',
    );
    expect([spoken.moments, both.moments]).toEqual([[scored(3, 9, 0)], [scored(1, 2, 0)]]);
  });

  it.each([
    ['', 'p: the file is empty'],
    ['qid,start,end', 'p, line 1: expected JSON Lines'],
    ['{"qid": 1, "relevant_windows": [[1, 2]]}', 'p: no record has pred_relevant_windows'],
    ['{"pred_relevant_windows": []}', 'p, line 1: qid is missing'],
    [withWindows('[[NaN, 2, 1]]'), 'p, line 1: pred_relevant_windows[0][0] must be a finite number, but is "NaN"'],
    [withWindows('[[1, 2, 1], [1, Infinity, 1]]'), 'pred_relevant_windows[1][1] must be a finite number'],
    [withWindows('[[1, 2, null]]'), 'pred_relevant_windows[0][2] must be a finite number, but is null'],
    [withWindows('[1, 2]'), 'pred_relevant_windows[0] must be a list, but is 1'],
    [withWindows('[[1]]'), 'pred_relevant_windows[0] must be [start, end, score], but is [1]'],
    [withWindows('[[1, 2], [3, 4, 0.5]]'), 'must give a score to every span or to none'],
    [`${withWindows('[]')}\n{"qid": "1", "answer": ""}`, 'p, line 2: duplicate qid "1", first used at p, line 1'],
    [`${withWindows('[]')}\n{"qid": 2, "pred_rel`, 'p, line 2: the JSON is cut off'],
  ])('refuses %j', (text, message) => {
    expect(() => read(text)).toThrow(message);
  });
});
