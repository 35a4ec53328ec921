// What a library holds, without its vectors.
import type { LibraryFilter, LibraryStatus, LibraryVideo, VideoFailure } from '../contracts.js';
import type { Sql } from '../database/database.js';
import { readSpaces } from './spaces.js';

/** Holds for the videos that a filter keeps. Its parameters are the first two, from {@link filterValues}. */
export const IS_KEPT = `state = 'ready'
  AND ($1::jsonb IS NULL OR metadata @> $1::jsonb) AND ($2::text[] IS NULL OR id = ANY ($2::text[]))`;

export const filterValues = ({ where, videos }: LibraryFilter): unknown[] => [
  where ? JSON.stringify(where) : null,
  videos ?? null,
];

export async function listVideos(sql: Sql, filter: LibraryFilter): Promise<LibraryVideo[]> {
  const rows = await sql<
    Omit<LibraryVideo, 'path' | 'reads'> & { path: string | null; frames: boolean; words: boolean }
  >(
    `SELECT id, path, duration, metadata, frames_space IS NOT NULL AS frames, words_space IS NOT NULL AS words
     FROM vtg.videos WHERE ${IS_KEPT} ORDER BY id`,
    filterValues(filter),
  );
  return rows.map(({ id, path, duration, metadata, ...has }) => ({
    id,
    ...(path !== null && { path }),
    duration,
    metadata,
    reads: (['frames', 'words'] as const).filter((reads) => has[reads]),
  }));
}

export async function readStatus(sql: Sql): Promise<LibraryStatus> {
  const [counts] = await sql<Omit<LibraryStatus, 'failed' | 'encoders'>>(
    `SELECT count(*) FILTER (WHERE state = 'ready')::integer AS videos,
       coalesce(sum(duration) FILTER (WHERE state = 'ready'), 0) AS duration,
       count(*) FILTER (WHERE state = 'queued')::integer AS queued,
       count(*) FILTER (WHERE state = 'adding')::integer AS unfinished
     FROM vtg.videos`,
  );
  const failed = await sql<VideoFailure>(
    "SELECT id AS video, cause FROM vtg.videos WHERE state = 'failed' ORDER BY id",
  );
  return { ...counts, failed, encoders: (await readSpaces(sql)).map(({ about }) => about) };
}

/** Every version whose path begins so. */
export const filesBelow = (sql: Sql, prefix: string): Promise<{ id: string; path: string }[]> =>
  sql('SELECT id, path FROM vtg.videos WHERE starts_with(path, $1) ORDER BY id', [prefix]);

/** For each of these files that the library has, the IDs whose latest version is of it. */
export async function idsOfFiles(sql: Sql, paths: readonly string[]): Promise<Map<string, string[]>> {
  const rows = await sql<{ path: string; ids: string[] }>(
    `SELECT path, array_agg(id ORDER BY id) AS ids FROM vtg.videos own
     WHERE path = ANY ($1::text[]) AND NOT EXISTS (SELECT FROM vtg.videos WHERE id = own.id AND key > own.key)
     GROUP BY path`,
    [paths],
  );
  return new Map(rows.map(({ path, ids }) => [path, ids]));
}
