// What one query searches: the videos that its filter keeps, in the spaces that can read it.
import { isVtgError, type VtgError } from '@vtg/metrics';
import type { Finder, SearchOptions } from '@vtg/pipeline';
import type { Context } from '../context.js';
import type { LibraryFilter } from '../contracts.js';
import type { Sql } from '../database/database.js';
import { filterValues, IS_KEPT } from '../store/catalog.js';
import { otherEncoder, readSpaces, type Space } from '../store/spaces.js';

/** A space, with the query's vector in it and the number of its places that the filter keeps. */
export interface Target {
  readonly space: Space;
  readonly vector: Float32Array;
  readonly places: number;
}

export interface Scope {
  readonly finder: Finder;
  readonly targets: readonly Target[];
  /** In seconds. */
  readonly duration: number;
  readonly notes: string[];
}

/** Videos with the same spaces and notes. */
interface Group {
  readonly frames: number | null;
  readonly words: number | null;
  readonly notes: string[];
  readonly videos: number;
  readonly duration: number;
  readonly framesPlaces: number;
  readonly wordsPlaces: number;
}

const readGroups = (sql: Sql, filter: LibraryFilter): Promise<Group[]> =>
  sql<Group>(
    `SELECT frames_space AS frames, words_space AS words, notes, count(*)::integer AS videos, sum(duration) AS duration,
       sum(frames_places)::integer AS "framesPlaces", sum(words_places)::integer AS "wordsPlaces"
     FROM vtg.videos WHERE ${IS_KEPT} GROUP BY 1, 2, 3`,
    filterValues(filter),
  );

const sumOf = (groups: readonly Group[], key: 'videos' | 'duration' | 'framesPlaces' | 'wordsPlaces'): number =>
  groups.reduce((sum, group) => sum + group[key], 0);

export async function scopeOf(
  { database, finders, options }: Context,
  query: string,
  given: LibraryFilter & Pick<SearchOptions, 'queryLanguage' | 'onWarning'>,
): Promise<Scope> {
  const { signal } = given;
  const read = async (sql: Sql) => [await readSpaces(sql), await readGroups(sql, given)] as const;
  const [spaces, groups] = await database.transaction(read, { snapshot: true, signal });
  const finder = await finders.searcher(signal);
  const share = (some: readonly Group[]): string => `${sumOf(some, 'videos')} of ${sumOf(groups, 'videos')} videos`;
  const notes = [...new Set(groups.flatMap((group) => group.notes))]
    .sort()
    .map((note) => `${share(groups.filter((group) => group.notes.includes(note)))}: ${note}`);

  const targets: Target[] = [];
  const refusals: VtgError[] = [];
  for (const space of spaces) {
    const { reads } = space.about;
    const own = groups.filter((group) => group[reads] === space.id);
    if (own.length === 0 || (reads === 'frames' && options.frames === false)) continue;
    try {
      const vector = await finder.encodeQuery(query, space.about, given);
      targets.push({ space, vector, places: sumOf(own, `${reads}Places`) });
    } catch (error) {
      if (!isVtgError(error, 'UNSUPPORTED', 'MISMATCH')) throw error;
      const isOther = error.code === 'MISMATCH';
      // A trained model reads one of the spaces.
      if (isOther && options.model === undefined) throw otherEncoder(space.about);
      refusals.push(isOther ? otherEncoder(space.about, 'the encoder that the model was trained on') : error);
      const why = isOther ? 'the model does not read them' : "their encoder does not read the query's language";
      notes.push(`${share(own)}: The ${reads} were not searched, as ${why}.`);
    }
  }
  if (targets.length === 0 && refusals.length > 0) throw refusals[0];
  const searched = groups.filter((group) => targets.some(({ space }) => group[space.about.reads] === space.id));
  return { finder, targets, duration: sumOf(searched, 'duration'), notes };
}
