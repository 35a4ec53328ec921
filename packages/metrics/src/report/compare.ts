import { VtgError } from '../error.js';
import type { Annotation, Prediction } from '../formats/records.js';
import { type Interval, intervalOf } from '../scores/bootstrap.js';
import { type Difference, drawsOverRuns, pairedTest, type Resampled } from '../scores/paired-test.js';
import { mean } from '../scores/score.js';
import { percent } from '../spans/round.js';
import { type Counts, prepareRun } from './cases.js';
import { diagnosticFigures } from './diagnostics.js';
import { type Method, type ScoringOptions, settleMethod } from './evaluate.js';
import { type Figures, percentDifference, percentInterval, resampleFigures } from './figures.js';
import { officialFigures } from './official.js';

const HEADLINES = [
  'MR-full-R1@0.3',
  'MR-full-R1@0.5',
  'MR-full-R1@0.7',
  'MR-full-mIoU',
  'MR-full-mAP',
  'HL-min-VeryGood-mAP',
  'HL-min-VeryGood-Hit1',
  'AUROC',
];

/** A system's predictions, one list for each seed. */
export interface System {
  name: string;
  runs: readonly (readonly Prediction[])[];
}

/** Options of {@link compareSystems}. */
export interface CompareOptions extends ScoringOptions {
  /** Keys of a report's `brief` or `diagnostics`; `MR-full-` may be left off. Default: the main ones. */
  metrics?: readonly string[];
}

/** One figure of one system, in percent. */
export interface ComparedFigure {
  /** The mean over the runs. */
  value: number;
  runs: number[];
  /** The sample standard deviation over the runs, if there are several. */
  deviation?: number;
  interval?: Interval;
  /** This system less the first. */
  difference?: Difference;
}

/** Several systems' scores on the same queries. It is plain JSON. */
export interface Comparison extends Method {
  metrics: string[];
  systems: { name: string; counts: Counts[]; figures: Record<string, ComparedFigure> }[];
}

function chooseMetrics(runs: readonly Figures[], names: readonly string[] | undefined): string[] {
  const shared = Object.keys(runs[0]).filter((key) => runs.every((figures) => Object.hasOwn(figures, key)));
  if (shared.length === 0) throw new VtgError('MISMATCH', 'The systems have no figure in common.');
  const wanted = names?.map((name) => shared.find((key) => key === `MR-full-${name}`) ?? name);
  const unknown = wanted?.find((key) => !shared.includes(key));
  if (unknown !== undefined) {
    throw new VtgError(
      'INVALID_ARGUMENT',
      `Not every run has the figure ${JSON.stringify(unknown)}. Choose from ${shared.join(', ')}.`,
    );
  }
  if (wanted?.length) return [...new Set(wanted)];
  const headlines = HEADLINES.filter((key) => shared.includes(key));
  return headlines.length > 0 ? headlines : shared;
}

function describe(runs: readonly Resampled[], { level, seed }: Method['bootstrap']): ComparedFigure {
  const values = runs.map(({ statistic }) => statistic.value);
  const center = mean(values);
  const squares = values.reduce((sum, value) => sum + (value - center) ** 2, 0);
  const interval = intervalOf(drawsOverRuns(runs, `system ${seed}`), level);
  return {
    value: percent(center),
    runs: values.map(percent),
    ...(runs.length > 1 && { deviation: percent(Math.sqrt(squares / (runs.length - 1))) }),
    ...(interval && { interval: percentInterval(interval) }),
  };
}

/**
 * Tests each system against the first with a paired bootstrap: every resample draws the same videos for all systems,
 * and draws each system's runs anew.
 */
export function compareSystems(
  truth: readonly Annotation[],
  systems: readonly System[],
  options: CompareOptions = {},
): Comparison {
  if (systems.length < 2)
    throw new VtgError('INVALID_ARGUMENT', `A comparison needs two systems or more, but got ${systems.length}.`);
  const [method, protocol] = settleMethod(truth, options);
  const scored = systems.map(({ name, runs }) => {
    if (runs.length === 0) throw new VtgError('INVALID_ARGUMENT', `System ${JSON.stringify(name)} has no run.`);
    return runs.map((predictions) => {
      const run = prepareRun(truth, predictions, protocol);
      const diagnostics = diagnosticFigures(run, protocol, options.rejectBelow);
      return { counts: run.counts, figures: { ...officialFigures(run, protocol).figures, ...diagnostics } };
    });
  });
  const metrics = chooseMetrics(
    scored.flat().map(({ figures }) => figures),
    options.metrics,
  );
  const { videos } = scored[0][0].counts;
  const byMetric = <Value>(valueAt: (key: string) => Value) =>
    Object.fromEntries(metrics.map((key) => [key, valueAt(key)]));
  const resampled = scored.map((runs) =>
    runs.map(({ figures }) =>
      resampleFigures(
        byMetric((key) => figures[key]),
        videos,
        method.bootstrap,
      ),
    ),
  );
  const figureOf = (system: number, key: string): ComparedFigure => {
    const [runs, reference] = [system, 0].map((i) => resampled[i].map((run) => run[key]));
    const figure = describe(runs, method.bootstrap);
    if (system === 0) return figure;
    return { ...figure, difference: percentDifference(pairedTest(runs, reference, videos, method.bootstrap)) };
  };
  return {
    ...method,
    metrics,
    systems: systems.map(({ name }, i) => ({
      name,
      counts: scored[i].map(({ counts }) => counts),
      figures: byMetric((key) => figureOf(i, key)),
    })),
  };
}
