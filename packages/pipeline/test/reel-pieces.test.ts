import { Rng } from '@vtg/core';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cutPieces, rowsIn } from '../../../bench/vlm/pieces.mjs';

const STEP = 4;

/** A reel of clips this long, each with two captions that name it. */
function reelOf(lengths) {
  let end = 0;
  const clips = lengths.map((length) => {
    end += length;
    return { vid: 'reel', start: end - length, end };
  });
  const queries = clips.flatMap(({ start, end }, clip) =>
    [0, 1].map((at) => ({ qid: `${clip}.${at}`, vid: 'reel', query: `${clip}`, relevant_windows: [[start, end]] })),
  );
  return { clips, queries, step: STEP, queriesOf: (count) => 2 * count };
}

test("every caption is asked once, and its answer is its clip's part of the piece", () => {
  const lengths = fc.array(fc.integer({ min: 10, max: 30 }), { minLength: 6, maxLength: 12 });
  fc.assert(
    fc.property(lengths, fc.nat(), (seconds, seed) => {
      const reel = reelOf(seconds);
      const pieces = cutPieces({ ...reel, rng: new Rng(seed) });
      const asked = pieces.flatMap(({ queries }) => queries.map(({ qid }) => qid));
      expect(asked.toSorted()).toEqual(reel.queries.map(({ qid }) => `${qid}-0`).toSorted());
      for (const { start, end, queries } of pieces) {
        expect(start % STEP).toBe(0);
        expect([6, 8]).toContain(queries.length);
        for (const { query, duration, relevant_windows } of queries) {
          const [clip, [[from, to]]] = [reel.clips[query], relevant_windows];
          expect([start + from, start + to]).toEqual([Math.max(clip.start, start), Math.min(clip.end, end)]);
          expect([duration, from < to]).toEqual([end - start, true]);
        }
      }
    }),
  );
});

test('the same clips lie at other times in other cuts', () => {
  const pieces = cutPieces({ ...reelOf(new Array(6).fill(16)), cuts: 20, rng: new Rng(0) });
  const fifth = pieces.flatMap(({ queries }) => queries.filter(({ query }) => query === '4'));
  expect(new Set(fifth.map(({ relevant_windows: [[start]] }) => start)).size).toBeGreaterThan(2);
});

test("a piece gets its own steps' rows, and the step that its end lies in", () => {
  const values = Float32Array.from({ length: 10 }, (_, at) => at);
  expect([...rowsIn({ start: 4, end: 13 }, { steps: 5, step: STEP }, values)]).toEqual([2, 3, 4, 5, 6, 7]);
});
