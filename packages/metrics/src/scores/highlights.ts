import { VtgError } from '../error.js';
import type { ClipRatings } from '../formats/records.js';
import { expectPositive } from '../spans/expect.js';
import { expectRankable } from '../spans/span.js';
import { interpolatedSum } from './moment-map.js';
import { defineScore, mean, type Score } from './score.js';

const CLIP_SECONDS = 2;

/** The least rating of a highlight at each of QVHighlights' levels. */
export const HIGHLIGHT_LEVELS = { Fair: 2, Good: 3, VeryGood: 4 } as const;

/** A query's rated clips and a system's scores. */
export interface HighlightQuery {
  /** The video has `floor(duration / 2)` clips. */
  duration: number;
  /** Clips that are not listed are rated 0. */
  highlights: readonly ClipRatings[];
  /** One score for each clip. With none, the query is a miss. */
  saliency: readonly number[];
}

/** Options of {@link highlightMap} and {@link highlightHit}. */
export interface HighlightOptions {
  /** The least rating of a highlight: 2 is Fair, 3 Good and 4, the default, VeryGood. */
  minRating?: number;
}

/** The first index at which `ascending` holds `value` or more. */
function lowerBound(ascending: Float64Array, value: number): number {
  let low = 0;
  let high = ascending.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (ascending[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** A rated clip, and how many clips score at least as high. */
interface RankedClip {
  rank: number;
  ratings: readonly number[];
}

/** @param ranked - In rising order of rank. */
function averagePrecision(ranked: readonly RankedClip[], annotator: number, minRating: number): number {
  const precisions: number[] = [];
  let found = 0;
  let lastRank = 0;
  for (const { rank, ratings } of ranked) {
    if (ratings[annotator] < minRating) continue;
    // Tied clips enter together, and give one precision between them.
    if (rank === lastRank) precisions.pop();
    precisions.push(++found / rank);
    lastRank = rank;
  }
  return found === 0 ? 0 : interpolatedSum(precisions) / precisions.length;
}

function expectRatings(owner: string, highlights: readonly ClipRatings[], clips: number): void {
  const seen = new Set<number>();
  for (const { clip, ratings } of highlights) {
    if (!(Number.isInteger(clip) && clip >= 0 && clip < clips)) {
      throw new VtgError(
        'BAD_INPUT',
        `${owner}: clip ${clip} is rated, but the video has ${clips} clips of ${CLIP_SECONDS} s.`,
      );
    }
    if (seen.has(clip)) throw new VtgError('BAD_INPUT', `${owner}: clip ${clip} is rated twice.`);
    if (ratings.length !== highlights[0].ratings.length || !ratings.every(Number.isFinite)) {
      throw new VtgError('BAD_INPUT', `${owner}: clip ${clip} needs one finite rating from each annotator.`);
    }
    seen.add(clip);
  }
}

/** Ranks a query's clips once, and gives its AP and HIT@1 at any level. `owner` starts an error's message. */
export function judgeHighlights(
  owner: string,
  { duration, highlights, saliency }: HighlightQuery,
): (minRating: number) => { ap: number; hit: number } {
  expectPositive(owner, 'duration', duration);
  expectRankable(owner, saliency);
  const clips = Math.floor(duration / CLIP_SECONDS);
  expectRatings(owner, highlights, clips);
  if (saliency.length === 0 || highlights.length === 0) return () => ({ ap: 0, hit: 0 });

  // HIT@1 looks at all the scores; AP cuts them to the clips, or pads them with 0.
  const top = saliency.reduce((best, score, i) => (score > saliency[best] ? i : best), 0);
  const topRatings = highlights.find(({ clip }) => clip === top)?.ratings;
  const ascending = new Float64Array(saliency.slice(0, clips)).sort();
  const padding = clips - ascending.length;
  const ranked = highlights
    .map(({ clip, ratings }) => {
      const score = saliency[clip] ?? 0;
      return { ratings, rank: ascending.length - lowerBound(ascending, score) + (score <= 0 ? padding : 0) };
    })
    .sort((a, b) => a.rank - b.rank);

  return (minRating) => ({
    ap: mean(highlights[0].ratings.map((_, annotator) => averagePrecision(ranked, annotator, minRating))),
    hit: topRatings?.some((rating) => rating >= minRating) ? 1 : 0,
  });
}

function highlightScore(name: string, part: 'ap' | 'hit'): Score<HighlightQuery, HighlightOptions> {
  return defineScore(({ minRating = HIGHLIGHT_LEVELS.VeryGood }: HighlightOptions = {}) => {
    expectPositive(name, 'minRating', minRating);
    return {
      identity: [name, minRating],
      measure: (query: HighlightQuery) => [judgeHighlights(name, query)(minRating)[part]],
      summarize: mean,
    };
  });
}

/** Highlight mAP as QVHighlights defines it, over queries and annotators. One who marked no highlight counts as 0. */
export const highlightMap = highlightScore('highlightMap', 'ap');

/** HIT@1: the share of queries whose first best-scored clip is a highlight for any annotator. */
export const highlightHit = highlightScore('highlightHit', 'hit');
