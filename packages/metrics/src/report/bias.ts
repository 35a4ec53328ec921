import type { Annotation } from '../formats/records.js';
import type { BootstrapOptions, Interval } from '../scores/bootstrap.js';
import { durationOf, fitFixedSpan } from '../scores/fixed-span.js';
import { type Difference, pairedTest, type Resampled } from '../scores/paired-test.js';
import { splitByUnseenWords, type UnseenWord, unseenWords } from '../scores/vocabulary.js';
import type { Span } from '../spans/span.js';
import { numberVideos, prepareRun, type Run } from './cases.js';
import { intervalsOf, percentDifference, resampleFigures, valuesOf } from './figures.js';
import { momentFigures } from './official.js';
import type { Protocol } from './protocols.js';

/** Moment scores in percent, under the keys of a report's `brief`. */
export interface MomentScores {
  brief: Record<string, number>;
  intervals: Record<string, Interval>;
}

/** What one answer to every query scores. */
export interface FixedSpanReport extends MomentScores {
  /** As fractions of a video's duration. */
  span: Span;
  /** The system less the fixed span, by a paired test. */
  lead: Record<string, Difference>;
}

/** How a system fares on words that it was not trained on. */
export interface UnseenReport {
  /** The most frequent first. */
  words: UnseenWord[];
  /** The queries by their number of distinct unseen words. */
  groups: (MomentScores & { unseen: '0' | '1' | '2' | '3+'; queries: number })[];
}

/** What the analyses against a training set share. */
export interface BiasSetting {
  run: Run;
  training: readonly Annotation[];
  protocol: Protocol;
  bootstrap: Required<BootstrapOptions>;
}

/** Scores the best fixed span of the training set on the run's queries, and tests `system` against it. */
export function fixedSpanReport(setting: BiasSetting, system: Record<string, Resampled>): FixedSpanReport {
  const { run, training, protocol, bootstrap } = setting;
  const { videos } = run.counts;
  const span = fitFixedSpan(training);
  const truth = run.cases.map(({ annotation }) => annotation);
  const answers = truth.map((annotation) => {
    const duration = durationOf(annotation, 'the fixed span');
    const moments = [{ start: span.start * duration, end: span.end * duration, score: 1 }];
    return { id: annotation.id, video: annotation.video, moments };
  });
  const figures = momentFigures(prepareRun(truth, answers, protocol).cases, videos, protocol);
  const fixed = resampleFigures(figures, videos, bootstrap);
  const lead = Object.keys(fixed).map((key) => [
    key,
    percentDifference(pairedTest([system[key]], [fixed[key]], videos, bootstrap)),
  ]);
  return {
    span,
    brief: valuesOf(figures),
    intervals: intervalsOf(fixed, bootstrap.level),
    lead: Object.fromEntries(lead),
  };
}

/** Lists the words unseen in training, and scores the queries by how many of them they have. */
export function unseenReport({ run, training, protocol, bootstrap }: BiasSetting): UnseenReport {
  const known = training.map(({ query }) => query);
  const asked = run.cases
    .filter(({ truth }) => truth.length > 0)
    .map((one) => ({ ...one, query: one.annotation.query }));
  const split = splitByUnseenWords(asked, known);
  const groups = (['0', '1', '2', '3+'] as const).map((unseen, i) => {
    const { cases, videos } = numberVideos(split[i]);
    const figures = momentFigures(cases, videos, protocol);
    const intervals = intervalsOf(resampleFigures(figures, videos, bootstrap), bootstrap.level);
    return { unseen, queries: cases.length, brief: valuesOf(figures), intervals };
  });
  const texts = asked.map(({ query }) => query);
  return { words: unseenWords(texts, known), groups };
}
