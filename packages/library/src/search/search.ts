import type { Cue } from '@vtg/pipeline';
import { checkSearch, DEFAULT_TOP, withWords } from '@vtg/pipeline/internal';
import { checkFilter, checkTop } from '../checks.js';
import type { Context } from '../context.js';
import type { LibraryMoment, LibrarySearch, LibrarySearchOptions } from '../contracts.js';
import type { Sql } from '../database/database.js';
import { type Measured, Measurer } from './measure.js';
import { propose, type Stretch } from './propose.js';
import { scopeOf, type Target } from './scope.js';

/**
 * How many places a space proposes. The more it has, the more of them come near the best by chance. A trained model
 * measures all that are proposed, which costs far more than a score.
 */
const limitFor = ({ places }: Target, top: number, isTrained: boolean): number =>
  2 * top + (isTrained ? 10 : Math.max(32, Math.round(12 * Math.log2(places / 256))));

/** Where all the places lie in too few moments, this many times as many are proposed. */
const WIDENING = 4;

async function withText(sql: Sql, { key, ...moment }: Measured): Promise<LibraryMoment> {
  const cues = await sql<Cue>(
    'SELECT start, "end", text FROM vtg.cues WHERE video = $1 AND "end" >= $2 AND start <= $3 ORDER BY position',
    [key, moment.start, moment.end],
  );
  return withWords(moment, cues);
}

export async function search(context: Context, query: string, options: LibrarySearchOptions): Promise<LibrarySearch> {
  const { top = DEFAULT_TOP, signal, onWarning: warn = context.warn } = options;
  checkSearch(query, options);
  checkTop(top);
  checkFilter(options);
  const warned = new Set<string>();
  const onWarning = (message: string): void => {
    if (!warned.has(message)) warn(message);
    warned.add(message);
  };
  const given = { ...options, onWarning };
  const { finder, targets, duration, notes } = await scopeOf(context, query, given);
  const isTrained = context.options.model !== undefined;
  // A finder learns that its scores only rank when it opens a video, so this is asked late.
  const threshold = (): number => options.minScore ?? finder.minScore(duration);

  async function find(sql: Sql): Promise<Measured[]> {
    const spaces = targets.map(({ space }) => space);
    const measurer = new Measurer(sql, finder, spaces, query, given);
    for (let width = 1; ; width *= WIDENING) {
      const limits = targets.map((target) => width * limitFor(target, top, isTrained));
      const proposed: Stretch[][] = [];
      for (const [at, target] of targets.entries()) proposed.push(await propose(sql, target, options, limits[at]));
      const candidates = isTrained
        ? proposed.flat().map((place) => ({ ...place, score: Infinity }))
        : await measurer.score(proposed.flat());
      const moments = await measurer.best(candidates, top, threshold());
      const mayBeMore = proposed.some(({ length }, at) => length === limits[at]);
      // If the worst candidate would be among the answers, so might those that were not proposed.
      const worst = candidates.at(-1)?.score ?? 0;
      const isCrowded =
        worst >= threshold() && (moments.length < top || (!isTrained && worst > moments[top - 1].score));
      if (!(mayBeMore && isCrowded)) return moments;
    }
  }

  return context.database.transaction(
    async (sql) => {
      const found = await find(sql);
      const minScore = threshold();
      const moments: LibraryMoment[] = [];
      for (const moment of found)
        if (minScore === 0 || moment.score >= minScore) moments.push(await withText(sql, moment));
      const closest = moments.length === 0 && found.length > 0 && { closest: await withText(sql, found[0]) };
      return { moments, ...closest, duration, minScore, calibrated: finder.minScore(duration) > 0, notes };
    },
    { snapshot: true, signal },
  );
}
