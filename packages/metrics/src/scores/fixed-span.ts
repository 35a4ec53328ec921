import { VtgError } from '../error.js';
import type { Annotation } from '../formats/records.js';
import { repairAnnotations } from '../formats/repair.js';
import { iou, type Span } from '../spans/span.js';

/** Both ends are tried at every hundredth of the video. */
const GRID = 100;

/** An annotation's duration. Throws if it has none. `purpose` says what needs it. */
export function durationOf({ duration, origin }: Annotation, purpose: string): number {
  if (duration === undefined)
    throw new VtgError('BAD_INPUT', `${origin}: the video has no duration, which ${purpose} needs.`);
  return duration;
}

function totalIou(candidate: Span, queries: readonly Span[][]): number {
  let total = 0;
  for (const truth of queries) {
    let best = 0;
    for (const span of truth) best = Math.max(best, iou(candidate, span));
    total += best;
  }
  return total;
}

/**
 * The one answer with the highest mIoU on a training set, found without a look at any video or query. Its score on a
 * test set is what the data set's bias alone is worth.
 *
 * @returns Both ends as fractions of a video's duration, in hundredths.
 */
export function fitFixedSpan(training: readonly Annotation[]): Span {
  const queries = repairAnnotations(training)
    .annotations.filter(({ spans }) => spans.length > 0)
    .map((annotation) => {
      const duration = durationOf(annotation, 'the fixed span');
      return annotation.spans.map(({ start, end }) => ({ start: start / duration, end: end / duration }));
    });
  if (queries.length === 0)
    throw new VtgError('BAD_INPUT', 'The training annotations have no span to fit the fixed span on.');
  let best = { start: 0, end: 1 };
  let bestTotal = 0;
  for (let first = 0; first < GRID; first++) {
    for (let last = first + 1; last <= GRID; last++) {
      const candidate = { start: first / GRID, end: last / GRID };
      const total = totalIou(candidate, queries);
      if (total > bestTotal) [best, bestTotal] = [candidate, total];
    }
  }
  return best;
}
