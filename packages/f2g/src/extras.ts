import type { FindOptions, JoinedWindows, WindowAnswers } from '@vtg/core';
import type { Moment } from '@vtg/metrics';
import type { CitedMoment } from './reasoning/citations.js';
import type { Sampling } from './reasoning/sampling.js';

/** The options of `find` on an F2G model. */
export interface F2GFindOptions extends FindOptions {
  /** Left out, decoding is greedy. */
  readonly sampling?: Sampling;
  /** The most tokens of free text after each moment, from a reasoner that can write. Default 0. */
  readonly answerTokens?: number;
}

/** What F2G adds to the options of `find`, and to its answers. */
export interface F2GExtras {
  readonly options: F2GFindOptions;
  readonly found: {
    /** The candidates that the answer was chosen from. A citation's `id` is a place in it. */
    readonly pool: readonly Moment[];
    /** For each step, how likely an event is centred there, whatever the query. */
    readonly centerScores: readonly number[];
  };
}

/** A long video's pool is its windows' pools, one after another, and each citation points into that. */
export function joinWindows({
  answers,
  shift,
  joinCurves,
}: WindowAnswers<CitedMoment, F2GExtras>): JoinedWindows<CitedMoment, F2GExtras> {
  const pool: Moment[] = [];
  const moments = answers.map((answer, window) => {
    const firstId = pool.length;
    pool.push(...answer.pool.map((unit) => shift(unit, window)));
    return answer.moments.map((moment) => ({
      ...shift(moment, window),
      citation: { ...shift(moment.citation, window), id: firstId + moment.citation.id },
    }));
  });
  return { moments, extras: { pool, centerScores: joinCurves(answers.map(({ centerScores }) => centerScores)) } };
}
