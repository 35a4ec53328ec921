// The grounder's work on proposed places. It scores many from the few steps around each, and measures the best of them.
import type { Finder, Search, SearchOptions } from '@vtg/pipeline';
import type { LibraryMoment } from '../contracts.js';
import type { Sql } from '../database/database.js';
import type { Space } from '../store/spaces.js';
import { contains, excerptsOf, stepsOf, surroundings } from './excerpts.js';
import type { Stretch } from './propose.js';

/** A step's score depends on this many steps on each side. */
const SCORE_REACH = 6;

/** A moment's boundaries depend on this many seconds on each side, and on 16 steps at least. */
const BOUNDARY_SECONDS = 130;

/** A moment may lie this many steps from the place that led to it. */
const SLACK = 8;

const boundaryReach = ({ step }: Stretch['video']): number =>
  Math.max(Math.round(BOUNDARY_SECONDS / step), 16) + SCORE_REACH;

/** A proposed place, and the most that a moment there can score. */
export interface Candidate extends Stretch {
  readonly score: number;
}

export interface Measured extends LibraryMoment {
  readonly key: number;
}

export const bestFirst = (a: Measured, b: Measured): number =>
  b.score - a.score || (a.video === b.video ? a.start - b.start : a.video < b.video ? -1 : 1);

/** One query, in one snapshot of the database. */
export class Measurer {
  private readonly measured = new Map<string, Measured[]>();

  constructor(
    private readonly sql: Sql,
    private readonly finder: Finder,
    private readonly spaces: readonly Space[],
    private readonly query: string,
    private readonly options: Pick<SearchOptions, 'queryLanguage' | 'onWarning'> & { signal?: AbortSignal },
  ) {}

  private async *search(stretches: readonly Stretch[], top: number): AsyncGenerator<[Stretch, Search]> {
    const { queryLanguage, onWarning, signal } = this.options;
    for await (const [stretch, vectors] of excerptsOf(this.sql, stretches, this.spaces)) {
      signal?.throwIfAborted();
      using video = await this.finder.open(vectors);
      yield [stretch, await video.search(this.query, { top, minScore: 0, queryLanguage, onWarning })];
    }
  }

  /** The places with the untrained grounder's best score in each, the best first. */
  async score(places: readonly Stretch[]): Promise<Candidate[]> {
    const scored: Candidate[] = [];
    const excerpts = surroundings(places, () => SCORE_REACH);
    for await (const [excerpt, { saliency }] of this.search(excerpts, 1)) {
      const { scores } = saliency as NonNullable<Search['saliency']>;
      for (const place of places.filter((one) => contains(excerpt, one)))
        scored.push({ ...place, score: Math.max(...scores.slice(place.from - excerpt.from, place.to - excerpt.from)) });
    }
    return scored.sort((a, b) => b.score - a.score);
  }

  /** The moments at some places, as a search of their whole videos would give them. */
  private async momentsAt(places: readonly Stretch[], top: number): Promise<Measured[]> {
    const nameOf = ({ video, from, to }: Stretch): string => `${video.key} ${from} ${to}`;
    const excerpts = surroundings(places, (video) => boundaryReach(video) + SLACK);
    const fresh = excerpts.filter((excerpt) => !this.measured.has(nameOf(excerpt)));
    // Each cut end may add a moment that is not to be trusted.
    for await (const [excerpt, { moments }] of this.search(fresh, top + 2)) {
      const { video, from, to } = excerpt;
      const [offset, reach] = [from * video.step, boundaryReach(video) * video.step];
      const [earliest, latest] = [
        from > 0 ? offset + reach : 0,
        to < stepsOf(video) ? to * video.step - reach : Infinity,
      ];
      const placed = moments.map(({ start, end, score, matched }) => ({
        key: video.key,
        video: video.id,
        start: offset + start,
        end: Math.min(offset + end, video.duration),
        score,
        matched,
      }));
      this.measured.set(
        nameOf(excerpt),
        placed.filter(({ start, end }) => end > earliest && start < latest),
      );
    }
    return excerpts.flatMap((excerpt) => this.measured.get(nameOf(excerpt)) ?? []).sort(bestFirst);
  }

  /**
   * The best `top` moments. It measures candidates in their order, until none is left that could be among them. The first is
   * measured whatever its score.
   */
  async best(candidates: readonly Candidate[], top: number, minScore: number): Promise<Measured[]> {
    const chosen: Candidate[] = [];
    const isCovered = (place: Stretch): boolean =>
      chosen.some(({ video, from, to }) => contains({ video, from: from - SLACK, to: to + SLACK }, place));
    let moments: Measured[] = [];
    for (;;) {
      const before = chosen.length;
      const bar = moments[top - 1]?.score ?? -Infinity;
      for (const candidate of candidates) {
        const counts = candidate.score > bar && (candidate.score >= minScore || chosen.length === 0);
        if (!counts || chosen.length === before + top) break;
        if (!isCovered(candidate)) chosen.push(candidate);
      }
      if (chosen.length === before) return moments.slice(0, top);
      moments = await this.momentsAt(chosen, top);
    }
  }
}
