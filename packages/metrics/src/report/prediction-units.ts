import { VtgError } from '../error.js';
import type { Annotation, Prediction } from '../formats/records.js';
import { expectSeconds } from '../formats/units.js';
import { originOf } from './pairing.js';

/** A video of unknown length is taken to end within this many times its last true span's end. */
const UNKNOWN_LENGTH_FACTOR = 100;
/** So many different starts, all within the first second, are no coincidence. */
const FRACTION_STARTS = 10;

interface Answered {
  readonly annotation: Annotation;
  readonly prediction: Prediction;
}

function expectWithinVideos(pairs: readonly Answered[]): void {
  const lastEnds = new Map<string, number>();
  for (const { annotation } of pairs) {
    const { video, spans } = annotation;
    for (const { end } of spans) lastEnds.set(video, Math.max(end, lastEnds.get(video) ?? 1));
  }
  const timed = pairs.flatMap(({ annotation: { video, duration }, prediction }) => {
    const end = duration ?? UNKNOWN_LENGTH_FACTOR * (lastEnds.get(video) ?? Number.NaN);
    return end > 0 ? { spans: prediction.moments ?? [], duration: end, origin: originOf(prediction) } : [];
  });
  const allKnown = pairs.every(({ annotation }) => annotation.duration !== undefined);
  expectSeconds(timed, allKnown ? undefined : () => 'any likely end of its video');
}

function expectNoFractions(pairs: readonly Answered[]): void {
  const moments = pairs.flatMap(({ prediction }) => prediction.moments ?? []);
  const truth = pairs.flatMap(({ annotation }) => annotation.spans);
  if (moments.some(({ end }) => end > 1) || new Set(moments.map(({ start }) => start)).size < FRACTION_STARTS) return;
  if (truth.filter(({ end }) => end > 2).length <= truth.length / 2) return;
  throw new VtgError(
    'BAD_INPUT',
    `${originOf(pairs[0].prediction)}: every window ends within the first second. ` +
      "Are the times fractions of the video's length? They must be in seconds.",
  );
}

/**
 * Throws if the windows of a file are plainly not in seconds, which would score 0 with no sign of why. A language
 * model's answers, and predictions that were made in code, are scored as they stand.
 */
export function expectWindowsInSeconds(answers: ReadonlyMap<Annotation, Prediction>): void {
  const pairs = [...answers]
    .map(([annotation, prediction]) => ({ annotation, prediction }))
    .filter(({ prediction }) => prediction.origin !== undefined && prediction.answer === undefined);
  expectWithinVideos(pairs);
  expectNoFractions(pairs);
}
