import { VtgError } from '@vtg/metrics';

/**
 * Turns an encoder's cosines into the log-odds that a moment is a match: `slope · (cosine − midpoint)`. It is plain data
 * that belongs to one encoder, and `fitCalibration` makes it from labels.
 */
export interface Calibration {
  /** The cosine at which a match is as likely as not. */
  readonly midpoint: number;
  readonly slope: number;
  /**
   * For frames: makes the smoothing of scores stop at cuts, so that a scene of a few seconds is not drowned by its
   * neighbours. A neighbour's weight is `exp(−(1 − cosine) / sceneChange)`, by its cosine with the step.
   */
  readonly sceneChange?: number;
  /**
   * A generic query, such as "a woman talks to the camera", resembles some part of most videos, and so needs a higher
   * cosine. The midpoint rises by `weight` times the amount by which the query's likeness to a fixed list of 130 common
   * scenes exceeds `from`. The list is encoded once, at the first query.
   */
  readonly genericPenalty?: { readonly from: number; readonly weight: number };
}

/** A search of up to this length has a threshold of 0.5. */
const SHORT_SEARCH_SECONDS = 150;

/** The log-odds that the threshold gains each time that a search is e times as long. */
const THRESHOLD_RISE = 0.5;

export const toChance = (logOdds: number): number => 1 / (1 + Math.exp(-logOdds));

export function expectSceneChange(sceneChange: number | undefined): void {
  if (sceneChange !== undefined && !(Number.isFinite(sceneChange) && sceneChange > 0))
    throw new VtgError('INVALID_ARGUMENT', `sceneChange must be a number above 0, but is ${sceneChange}.`);
}

/** Whether there is a calibration. Throws if there is half of one, or one that cannot be used. */
export function isCalibrated<C extends Partial<Calibration>>(given: C | undefined): given is C & Calibration {
  const { midpoint, slope, sceneChange, genericPenalty } = given ?? {};
  const isEmpty = [midpoint, slope, sceneChange, genericPenalty].every((field) => field === undefined);
  if (given === undefined || (isEmpty && typeof given === 'object')) return false;
  expectSceneChange(sceneChange);
  if (genericPenalty && !(Number.isFinite(genericPenalty.from) && Number.isFinite(genericPenalty.weight)))
    throw new VtgError('INVALID_ARGUMENT', "A calibration's genericPenalty needs the numbers from and weight.");
  if (Number.isFinite(midpoint) && Number.isFinite(slope) && (slope as number) > 0) return true;
  throw new VtgError(
    'INVALID_ARGUMENT',
    `A calibration needs a midpoint and a slope above 0, but has ${midpoint} and ${slope}.`,
  );
}

export const thresholdLogOdds = (seconds: number): number =>
  THRESHOLD_RISE * Math.log(Math.max(seconds / SHORT_SEARCH_SECONDS, 1));

/**
 * The score below which a moment is more likely chance than a match. The longer a search, the better its best match by
 * chance, so the threshold rises from 0.5 at 150 s. It is 0 if an encoder has no calibration, since scores then only rank.
 *
 * @param seconds - The length of all that is searched, in one video or in many.
 * @param calibrations - One for each encoder in the search. Channels will do.
 * @example
 * const minScore = defaultMinScore(3600, [{ midpoint: 0.3, slope: 17 }]);
 */
export function defaultMinScore(seconds: number, calibrations: readonly (Partial<Calibration> | undefined)[]): number {
  return calibrations.map(isCalibrated).includes(false) ? 0 : toChance(thresholdLogOdds(seconds));
}
