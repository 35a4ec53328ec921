import { VtgError } from '@vtg/metrics';
import type { FeatureStore } from '../contracts.js';
import type { TextEncoder } from '../encoder-contracts.js';
import { type StepSpan, toSteps } from '../spans/time-base.js';
import { breather } from './breathe.js';
import { type Calibration, expectSceneChange, thresholdLogOdds } from './calibration.js';
import { byVideo, type CalibrationLabel, nameOf, withAbsent } from './calibration-labels.js';
import { cosinesWith, embedQuery, splitChannels } from './channel.js';
import { highest, standardising, toHeights, toLogOdds } from './curve.js';
import { sceneAffinity } from './cuts.js';
import { genericnessOf, penaltyOf } from './genericness.js';
import { fitLogistic } from './logistic.js';
import type { Affinity } from './smooth.js';

/** This share of the labelled queries, the least generic, pay no penalty. Nor do queries unlike any of the labels'. */
const UNPENALISED = 0.25;
const PENALTY_WEIGHTS = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1];

/** A peak's height depends a little on the calibration, so the fit is repeated with its own result. */
const ROUNDS = 3;

/** Options of {@link fitCalibration}. */
export interface CalibrationOptions {
  /** The videos' features, of one channel. */
  readonly features: Pick<FeatureStore, 'read'>;
  /** The encoder that puts a query in their space. */
  readonly text: TextEncoder;
  /** Whether to fit a `genericPenalty` too. It suits a quick encoder and captions of pictures. Default false. */
  readonly genericPenalty?: boolean;
  /** The result's `sceneChange`, which is not fitted. 0.2 suits frames. Default: none. */
  readonly sceneChange?: number;
  /** Stops the work when it is aborted. */
  readonly signal?: AbortSignal;
}

/** One query's cosines in one video. */
interface Trial {
  readonly cosines: Float64Array;
  readonly affinity?: Affinity;
  readonly seconds: number;
  readonly genericness: number;
  /** Empty if the query is absent. */
  readonly targets: readonly StepSpan[];
}

async function runTrials(
  labels: readonly CalibrationLabel[],
  { features, text, genericPenalty, sceneChange, signal }: CalibrationOptions,
): Promise<Trial[]> {
  const breathe = breather(signal);
  const directions = new Map<unknown, Float32Array>();
  const trials: Trial[] = [];
  for (const [video, own] of byVideo(labels)) {
    const { time, tracks } = splitChannels(await features.read(video, own[0].duration), [{ text }]);
    const [{ rows }] = tracks;
    const affinity = sceneChange ? sceneAffinity(rows, sceneChange) : undefined;
    for (const label of own) {
      await breathe();
      const spans = label.absent ? [] : label.spans.filter(({ start, end }) => start < Math.min(end, time.duration));
      if (!label.absent && spans.length === 0)
        throw new VtgError('BAD_INPUT', `${nameOf(label)} has no span within the ${time.duration} s of ${video}.`);
      const key = text.precomputed ? label.id : label.query;
      const direction = directions.get(key) ?? (await embedQuery(text, label.query, label.id));
      directions.set(key, direction);
      const targets = spans.map((span) => toSteps(span, time));
      const genericness = genericPenalty ? await genericnessOf(direction, text) : 0;
      trials.push({ cosines: cosinesWith(rows, direction), affinity, seconds: time.duration, genericness, targets });
    }
  }
  return trials;
}

/** The smoothed cosine of the highest peak: within the spans of a present query, and anywhere for an absent one. */
function peakCosine({ cosines, affinity, targets }: Trial, calibration = standardising(cosines)): number {
  const heights = toHeights(toLogOdds(cosines, calibration), affinity);
  const peaks = targets.map(({ first, last }) => highest(heights.subarray(first, last + 1)));
  return calibration.midpoint + (peaks.length > 0 ? Math.max(...peaks) : highest(heights)) / calibration.slope;
}

function candidatePenalties(trials: readonly Trial[]): Calibration['genericPenalty'][] {
  const sorted = trials.map(({ genericness }) => genericness).sort((a, b) => a - b);
  const from = sorted[Math.floor(UNPENALISED * sorted.length)];
  return [undefined, ...PENALTY_WEIGHTS.map((weight) => ({ from, weight }))];
}

/**
 * Fits an encoder's {@link Calibration} on labelled videos of any length, by logistic regression. It tells the peak within
 * a query's spans from the best peak in a video that does not show the query, and gives both kinds the same weight.
 *
 * It needs 10 queries with spans, and a few hundred give a steady result. Unless 10 labels are marked as `absent`, each
 * video is also asked another video's queries, which it is taken not to show.
 */
export async function fitCalibration(
  labels: readonly CalibrationLabel[],
  options: CalibrationOptions,
): Promise<Calibration> {
  const { sceneChange } = options;
  expectSceneChange(sceneChange);
  const trials = await runTrials(withAbsent(labels), options);
  const penalties = options.genericPenalty ? candidatePenalties(trials) : [undefined];
  let calibration: Calibration | undefined;
  for (let round = 0; round < ROUNDS; round++) {
    const peaks = trials.map((trial) => peakCosine(trial, calibration));
    const fits = penalties.map((genericPenalty) => ({
      genericPenalty,
      ...fitLogistic(
        trials.map(({ genericness, seconds, targets }, at) => ({
          value: peaks[at] - penaltyOf(genericness, genericPenalty),
          offset: -thresholdLogOdds(seconds),
          positive: targets.length > 0,
        })),
      ),
    }));
    const { slope, intercept, genericPenalty } = fits.reduce((best, fit) => (fit.loss < best.loss ? fit : best));
    if (!(slope > 0))
      throw new VtgError(
        'BAD_INPUT',
        `By ${options.text.id}, the labelled spans fit their queries no better than other videos do, so there is nothing to calibrate. Check the labels' videos and times.`,
      );
    calibration = {
      midpoint: -intercept / slope,
      slope,
      ...(sceneChange && { sceneChange }),
      ...(genericPenalty && { genericPenalty }),
    };
  }
  return calibration as Calibration;
}
