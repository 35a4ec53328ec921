import { readFileSync, writeFileSync } from 'node:fs';
import { iou, parseAnnotations, repairAnnotations } from '@vtg/metrics';

/** Both ends are tried at every hundredth of the video. */
const GRID = 100;
const ROUNDS = 6;

export const readAnnotations = (file) =>
  repairAnnotations(parseAnnotations(readFileSync(file, 'utf8')).annotations).annotations;

/** The spans, as shares of a video, whose best IoU on a training set is highest: a greedy start, then swaps in turn. */
export function fitFixedPool(training, size) {
  const truths = training.map(({ spans, duration }) =>
    spans.map(({ start, end }) => ({ start: start / duration, end: end / duration })),
  );
  const candidates = [];
  for (let first = 0; first < GRID; first++) {
    for (let last = first + 1; last <= GRID; last++) {
      const span = { start: first / GRID, end: last / GRID };
      candidates.push({
        span,
        overlaps: Float32Array.from(truths, (spans) => Math.max(0, ...spans.map((truth) => iou(span, truth)))),
      });
    }
  }
  const pool = [];
  for (let turn = 0; turn < ROUNDS * size; turn++) {
    if (pool.length === size) pool.shift();
    const held = truths.map((_, at) => Math.max(0, ...pool.map(({ overlaps }) => overlaps[at])));
    const totals = candidates.map(({ overlaps }) =>
      overlaps.reduce((sum, overlap, at) => sum + Math.max(overlap, held[at]), 0),
    );
    pool.push(candidates[totals.indexOf(Math.max(...totals))]);
  }
  return pool.map(({ span }) => span);
}

/** Writes predictions in which every video has that pool. */
export function writePoolAnswers(pool, queries, file) {
  const lines = readAnnotations(queries).map(({ id, video, duration }) => {
    const spans = pool.map(({ start, end }) => [start * duration, end * duration]);
    return `${JSON.stringify({ qid: id, vid: video, pred_relevant_windows: spans, pred_pool: spans, pred_cited: 0 })}\n`;
  });
  writeFileSync(file, lines.join(''));
}
