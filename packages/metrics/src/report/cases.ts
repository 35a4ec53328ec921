import { VtgError } from '../error.js';
import type { Annotation, Prediction, QueryId } from '../formats/records.js';
import { clipSpan, repairAnnotations, type SpanFaults } from '../formats/repair.js';
import { withinLengths } from '../scores/moment-map.js';
import { snapSpan } from '../spans/round.js';
import { byScore, expectFinite, expectRankable, type Moment, type Span } from '../spans/span.js';
import { originOf, pairById } from './pairing.js';
import { expectWindowsInSeconds } from './prediction-units.js';
import type { Protocol } from './protocols.js';

/** A query and its answer, as a protocol sees them. */
export interface Case {
  annotation: Annotation;
  prediction?: Prediction;
  /** The video's number, in the order of names: so the order of queries changes no resample. */
  video: number;
  /** Empty only if the query is absent. */
  truth: readonly Span[];
  moments: readonly Moment[];
}

/** What was scored, and what was wrong with it. */
export interface Counts {
  /** The queries that count, absent ones included. */
  queries: number;
  videos: number;
  /** Queries that their video does not show. They count only in the scores for absent queries. */
  absent: number;
  /** Queries whose video has no known duration, so that their true spans cannot be clipped. */
  untimed: number;
  /** Queries left out because they have no true span that the protocol can use. */
  skipped: number;
  /** Queries left out because the protocol counts duplicates once. */
  merged: number;
  /** Queries with no prediction. Each is a miss. */
  missing: number;
  /** Predictions for no query. They are ignored. */
  extra: number;
  /** Predictions with a span that is reversed, empty or outside the video, an answer with no span in it, or a part left out. */
  malformed: number;
}

/** The IDs behind the counts of the same names. */
export type Flagged = Record<'skipped' | 'missing' | 'extra' | 'malformed', QueryId[]>;

/** One system's answers to a set of queries. */
export interface Run {
  cases: Case[];
  counts: Counts;
  flagged: Flagged;
  /** Whether any prediction has moments, and whether any has saliency scores. */
  gives: { moments: boolean; saliency: boolean };
}

function trueSpansOf(annotation: Annotation, protocol: Protocol): Span[] {
  const chosen = protocol.trueSpans === 'first' ? annotation.spans.slice(0, 1) : annotation.spans;
  const clipped = protocol.faultyTruth === 'keep' ? chosen : chosen.map((span) => clipSpan(span, annotation.duration));
  const usable = protocol.faultyTruth === 'repair' ? withinLengths(clipped, [0, Infinity]) : clipped;
  return withinLengths(usable, protocol.lengths.full);
}

function momentsOf(prediction: Prediction | undefined, protocol: Protocol): readonly Moment[] {
  let moments = prediction?.moments ?? [];
  if (protocol.order === 'score') moments = byScore(moments);
  if (protocol.roundTo > 0) moments = moments.map((moment) => snapSpan(moment, protocol.roundTo));
  if (protocol.reversedMoments === 'miss') return moments;
  return moments.map(({ start, end, score }) => ({ start: Math.min(start, end), end: Math.max(start, end), score }));
}

function expectNumbers(prediction: Prediction): void {
  const { moments = [], pool = [], saliency = [], centerScores = [], confidence = 0 } = prediction;
  const origin = originOf(prediction);
  for (const spans of [moments, pool]) expectFinite(origin, spans);
  for (const scores of [moments.map(({ score }) => score), saliency, centerScores, [confidence]]) {
    expectRankable(origin, scores);
  }
}

function isMalformed({ annotation, prediction }: Case, gives: Run['gives']): boolean {
  if (!prediction) return false;
  const { moments, saliency, answer } = prediction;
  const { duration = Infinity } = annotation;
  if (moments?.some(({ start, end }) => start < 0 || end <= start || start >= duration)) return true;
  if (annotation.absent) return false;
  if (gives.saliency && annotation.highlights && !saliency?.length) return true;
  return moments ? answer !== undefined && moments.length === 0 : gives.moments;
}

/** Keeps the last of the queries with the same video, text and true span, as a dictionary keyed by those does. */
function withoutDuplicates<C extends Pick<Case, 'annotation' | 'truth'>>(cases: readonly C[]): C[] {
  const keyOf = ({ annotation, truth }: C) => JSON.stringify([annotation.video, annotation.query, truth]);
  return [...new Map(cases.map((one) => [keyOf(one), one])).values()];
}

/** Numbers the videos of some cases from 0, in the order of their names. */
export function numberVideos(cases: readonly Omit<Case, 'video'>[]): { cases: Case[]; videos: number } {
  const names = [...new Set(cases.map(({ annotation }) => annotation.video))].sort();
  const numbers = new Map(names.map((name, i) => [name, i]));
  return {
    cases: cases.map(({ annotation, prediction, truth, moments }) => {
      return { annotation, prediction, truth, moments, video: numbers.get(annotation.video) as number };
    }),
    videos: names.length,
  };
}

/** Counts the faults of the true spans, whatever a protocol does about them. Throws on a time that is not finite. */
export function faultsOf(truth: readonly Annotation[]): SpanFaults {
  if (truth.length === 0) throw new VtgError('BAD_INPUT', 'There are no queries to score.');
  return repairAnnotations(truth).faults;
}

/** Pairs predictions with queries and applies a protocol to both. The cases depend on the truth alone, in its order. */
export function prepareRun(truth: readonly Annotation[], predictions: readonly Prediction[], protocol: Protocol): Run {
  const { answers, extra } = pairById(truth, predictions);
  const given = [...answers.values()];
  given.forEach(expectNumbers);
  expectWindowsInSeconds(answers);
  const saliency = given.some((prediction) => prediction.saliency?.length);
  const gives = { saliency, moments: !saliency || given.some((prediction) => prediction.moments) };

  const all = truth.map((annotation) => {
    const prediction = answers.get(annotation);
    return {
      annotation,
      prediction,
      truth: trueSpansOf(annotation, protocol),
      moments: momentsOf(prediction, protocol),
    };
  });
  const isUsable = ({ annotation, truth }: Omit<Case, 'video'>) => truth.length > 0 || annotation.absent;
  const usable = all.filter(isUsable);
  if (usable.length === 0) {
    const hint = truth.some(({ spans }) => spans.length > 0) ? '' : ' A table needs the columns start and end.';
    throw new VtgError('BAD_INPUT', `${truth[0].origin}: neither this query nor any other has a usable span.${hint}`);
  }
  const { cases, videos } = numberVideos(protocol.mergeDuplicates ? withoutDuplicates(usable) : usable);

  const idsOf = (some: readonly Pick<Case, 'annotation'>[]) => some.map(({ annotation }) => annotation.id);
  const flagged: Flagged = {
    skipped: idsOf(all.filter((one) => !isUsable(one))),
    missing: idsOf(cases.filter(({ prediction }) => !prediction)),
    extra: extra.map(({ id }) => id),
    malformed: idsOf(cases.filter((one) => isMalformed(one, gives))),
  };
  return {
    cases,
    gives,
    flagged,
    counts: {
      queries: cases.length,
      videos,
      absent: cases.filter(({ truth }) => truth.length === 0).length,
      untimed: cases.filter(({ annotation }) => annotation.duration === undefined).length,
      skipped: flagged.skipped.length,
      merged: usable.length - cases.length,
      missing: flagged.missing.length,
      extra: flagged.extra.length,
      malformed: flagged.malformed.length,
    },
  };
}
