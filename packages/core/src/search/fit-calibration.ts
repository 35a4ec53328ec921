import { type Annotation, VtgError } from '@vtg/metrics';
import type { FeatureStore, TextEncoder } from '../contracts.js';
import { type StepSpan, toSteps } from '../spans/time-base.js';
import { breather } from './breathe.js';
import { type Calibration, thresholdLogOdds } from './calibration.js';
import { cosinesWith, embedQuery, splitChannels } from './channel.js';
import { highest, standardising, toHeights, toLogOdds } from './curve.js';
import { fitLogistic } from './logistic.js';

/** A fit needs this many present queries, and as many absent ones. */
const LEAST_QUERIES = 10;

/** A peak's height depends a little on the calibration, so the fit is repeated with its own result. */
const ROUNDS = 3;

/** A query about a video, with the spans that show it, or marked as `absent`. An `Annotation` is one. */
export type CalibrationLabel = Pick<Annotation, 'video' | 'query' | 'spans' | 'absent' | 'duration'> &
  Partial<Pick<Annotation, 'id' | 'origin'>>;

/** Options of {@link fitCalibration}. */
export interface CalibrationOptions {
  /** The videos' features, of one channel. */
  readonly features: Pick<FeatureStore, 'read'>;
  /** The encoder that puts a query in their space. */
  readonly text: TextEncoder;
  readonly signal?: AbortSignal;
}

/** One query's cosines in one video. */
interface Trial {
  readonly cosines: Float64Array;
  readonly seconds: number;
  /** Empty if the query is absent. */
  readonly targets: readonly StepSpan[];
}

const nameOf = ({ origin, query }: CalibrationLabel): string => origin ?? `the label "${query}"`;

function byVideo(labels: readonly CalibrationLabel[]): Map<string, CalibrationLabel[]> {
  const groups = new Map<string, CalibrationLabel[]>(labels.map(({ video }) => [video, []]));
  for (const label of labels) groups.get(label.video)?.push(label);
  return groups;
}

/** Asks each video the queries of the one that is farthest from it in the list, as neighbours often share a source. */
function drawAbsent(labels: readonly CalibrationLabel[]): CalibrationLabel[] {
  const groups = [...byVideo(labels).values()];
  return groups.flatMap((own, at) => {
    const [{ video, duration }] = own;
    const shown = new Set(own.map(({ query }) => query));
    return groups[(at + (groups.length >> 1)) % groups.length]
      .filter(({ query }) => !shown.has(query))
      .map((label) => ({ ...label, video, duration, spans: [], absent: true }));
  });
}

function withAbsent(labels: readonly CalibrationLabel[]): CalibrationLabel[] {
  const unlabelled = labels.find(({ absent, spans }) => !absent && !spans?.length);
  if (unlabelled) throw new VtgError('BAD_INPUT', `${nameOf(unlabelled)} has no span, and is not marked as absent.`);
  const present = labels.filter(({ absent }) => !absent);
  if (present.length < LEAST_QUERIES)
    throw new VtgError(
      'BAD_INPUT',
      `A calibration needs at least ${LEAST_QUERIES} queries with spans, but the labels have ${present.length}.`,
    );
  const given = labels.filter(({ absent }) => absent);
  const absent = given.length >= LEAST_QUERIES ? given : [...given, ...drawAbsent(present)];
  if (absent.length < LEAST_QUERIES)
    throw new VtgError(
      'BAD_INPUT',
      `A calibration needs at least ${LEAST_QUERIES} queries that a video does not show, but the labels give ${absent.length}. Label more videos with different queries, or add queries that are marked as absent.`,
    );
  return [...present, ...absent];
}

async function runTrials(
  labels: readonly CalibrationLabel[],
  { features, text, signal }: CalibrationOptions,
): Promise<Trial[]> {
  const breathe = breather(signal);
  const directions = new Map<unknown, Float32Array>();
  const trials: Trial[] = [];
  for (const [video, own] of byVideo(labels)) {
    const { time, tracks } = splitChannels(await features.read(video, own[0].duration), [{ text }]);
    for (const label of own) {
      await breathe();
      const spans = label.absent ? [] : label.spans.filter(({ start, end }) => start < Math.min(end, time.duration));
      if (!label.absent && spans.length === 0)
        throw new VtgError('BAD_INPUT', `${nameOf(label)} has no span within the ${time.duration} s of ${video}.`);
      const key = text.precomputed ? label.id : label.query;
      const direction = directions.get(key) ?? (await embedQuery(text, label.query, label.id));
      directions.set(key, direction);
      const targets = spans.map((span) => toSteps(span, time));
      trials.push({ cosines: cosinesWith(tracks[0].rows, direction), seconds: time.duration, targets });
    }
  }
  return trials;
}

/** The smoothed cosine of the highest peak: within the spans of a present query, and anywhere for an absent one. */
function peakCosine({ cosines, targets }: Trial, calibration = standardising(cosines)): number {
  const heights = toHeights(toLogOdds(cosines, calibration));
  const peaks = targets.map(({ first, last }) => highest(heights.subarray(first, last + 1)));
  return calibration.midpoint + (peaks.length > 0 ? Math.max(...peaks) : highest(heights)) / calibration.slope;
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
  const trials = await runTrials(withAbsent(labels), options);
  let calibration: Calibration | undefined;
  for (let round = 0; round < ROUNDS; round++) {
    const { slope, intercept } = fitLogistic(
      trials.map((trial) => ({
        value: peakCosine(trial, calibration),
        offset: -thresholdLogOdds(trial.seconds),
        positive: trial.targets.length > 0,
      })),
    );
    if (!(slope > 0))
      throw new VtgError(
        'BAD_INPUT',
        `By ${options.text.id}, the labelled spans fit their queries no better than other videos do, so there is nothing to calibrate. Check the labels' videos and times.`,
      );
    calibration = { midpoint: -intercept / slope, slope };
  }
  return calibration as Calibration;
}
