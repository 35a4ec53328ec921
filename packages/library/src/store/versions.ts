// A version is one state of a video's files. It is stored part by part, and is searched only once it is whole.
import { isDeepStrictEqual } from 'node:util';
import { VtgError } from '@vtg/metrics';
import { storable } from '../checks.js';
import type { Metadata } from '../contracts.js';
import type { Sql } from '../database/database.js';

/** The options that decide what is read of a file. They are kept with it, so that every worker reads it alike. */
export interface Reading {
  readonly frames?: false;
  readonly step?: number;
  readonly skipSimilar?: false;
  readonly language?: string;
  readonly speech?: string | false;
}

/** Each changes whenever its track would. */
export interface Stamps {
  readonly frames: string;
  readonly words: string;
}

/** What a video is to be. Vectors that were given have no path and no stamps. */
export interface Wanted {
  readonly id: string;
  readonly path: string | null;
  readonly stamps: Stamps | null;
  readonly reading: Reading;
  readonly metadata?: Metadata;
  /** How often its file has changed while it was read. */
  readonly restarts?: number;
}

export interface Version extends Required<Wanted> {
  readonly key: number;
  readonly state: 'adding' | 'queued' | 'failed' | 'ready';
}

const COLUMNS = 'key, id, state, path, stamps, reading, metadata, restarts';

export const isPending = (version?: Version): version is Version & { state: 'adding' | 'queued' } =>
  version?.state === 'adding' || version?.state === 'queued';

/** Gives an ID's versions, and makes every other writer of that ID wait until the transaction ends. */
export async function lockVersions(sql: Sql, id: string): Promise<Version[]> {
  await sql("SELECT pg_advisory_xact_lock(hashtextextended('vtg video ' || $1::text, 0))", [id]);
  return sql<Version>(`SELECT ${COLUMNS} FROM vtg.videos WHERE id = $1 ORDER BY key`, [id]);
}

/** The same for one version, which is gone if it was removed or replaced. */
export const lockVersion = async (sql: Sql, { id, key }: Version): Promise<Version | undefined> =>
  (await lockVersions(sql, id)).find((version) => version.key === key);

export const readVersion = async (sql: Sql, key: number): Promise<Version | undefined> =>
  (await sql<Version>(`SELECT ${COLUMNS} FROM vtg.videos WHERE key = $1`, [key]))[0];

/** The version of an ID that is searched, with the seconds of its steps. */
export async function readReady(sql: Sql, id: string): Promise<(Version & { step: number }) | undefined> {
  const text = `SELECT ${COLUMNS}, step FROM vtg.videos WHERE id = $1 AND state = 'ready'`;
  return (await sql<Version & { step: number }>(text, [id]))[0];
}

const matches = (version: Version, { stamps }: Wanted): boolean =>
  stamps !== null && isDeepStrictEqual(version.stamps, stamps);

/** Whether the version that is searched is the one wanted. If so it gets any new metadata, and nothing is to replace it. */
export async function keepIfCurrent(sql: Sql, wanted: Wanted): Promise<boolean> {
  const versions = await lockVersions(sql, wanted.id);
  const ready = versions.find(({ state }) => state === 'ready');
  if (!ready || !matches(ready, wanted)) return false;
  if (versions.length > 1) await sql('DELETE FROM vtg.videos WHERE id = $1 AND key <> $2', [ready.id, ready.key]);
  if (wanted.metadata)
    await sql('UPDATE vtg.videos SET metadata = $2::jsonb WHERE key = $1 AND metadata <> $2::jsonb', [
      ready.key,
      JSON.stringify(wanted.metadata),
    ]);
  return true;
}

/** Where only the subtitles have changed, the frames need not be read again. */
async function copyFrames(sql: Sql, from: number, to: number): Promise<void> {
  const copied = await sql(
    `UPDATE vtg.videos next SET duration = old.duration, step = old.step FROM vtg.videos old
     WHERE old.key = $1 AND next.key = $2 AND old.frames_space IS NOT NULL RETURNING 1`,
    [from, to],
  );
  if (copied.length === 0) return;
  await sql(
    `INSERT INTO vtg.parts SELECT $2, reads, first, steps, space, places, vectors
     FROM vtg.parts WHERE video = $1 AND reads = 'frames'`,
    [from, to],
  );
  await sql(
    `INSERT INTO vtg.places SELECT $2, space, first, steps, vector
     FROM vtg.places WHERE video = $1 AND space = (SELECT frames_space FROM vtg.videos WHERE key = $1)`,
    [from, to],
  );
}

/** Starts the version that is wanted, or goes on with it if it has been started, even if it failed then. */
export async function beginVersion(sql: Sql, wanted: Wanted, state: 'adding' | 'queued'): Promise<Version> {
  const { id, path, stamps, reading, restarts = 0 } = wanted;
  const versions = await lockVersions(sql, id);
  const metadata = JSON.stringify(wanted.metadata ?? versions.at(-1)?.metadata ?? {});
  const started = versions.find((version) => version.state !== 'ready' && matches(version, wanted));
  if (started) {
    // One that is queued stays so, since workers finish it if this caller stops.
    const [version] = await sql<Version>(
      `UPDATE vtg.videos SET metadata = $2::jsonb, state = $3, restarts = $4, cause = NULL
       WHERE key = $1 RETURNING ${COLUMNS}`,
      [started.key, metadata, started.state === 'queued' ? 'queued' : state, restarts],
    );
    return version;
  }
  await sql("DELETE FROM vtg.videos WHERE id = $1 AND state <> 'ready'", [id]);
  const [version] = await sql<Version>(
    `INSERT INTO vtg.videos (id, state, path, stamps, reading, metadata, restarts)
     VALUES ($1, $2, $3, $4::jsonb, $5::jsonb, $6::jsonb, $7) RETURNING ${COLUMNS}`,
    [id, state, path, stamps && JSON.stringify(stamps), JSON.stringify(reading), metadata, restarts],
  );
  const ready = versions.find((one) => one.state === 'ready');
  if (ready && stamps && ready.stamps?.frames === stamps.frames) await copyFrames(sql, ready.key, version.key);
  return version;
}

/** A part does not fit those that are stored. Either may be the wrong one. */
export class PartsDisagree extends VtgError {
  constructor(message: string) {
    super('BAD_INPUT', message);
  }
}

/**
 * Gives a version up, and says whether it was still pending. Any version that it was to replace stays. So do its own parts,
 * for the next try, unless the error casts doubt on them.
 */
export async function failVersion(sql: Sql, version: Version, cause: string, error?: Error): Promise<boolean> {
  if (!isPending(await lockVersion(sql, version))) return false;
  await sql("UPDATE vtg.videos SET state = 'failed', cause = $2 WHERE key = $1", [version.key, storable(cause)]);
  // With no stamps it matches no file.
  if (error instanceof PartsDisagree) await sql('UPDATE vtg.videos SET stamps = NULL WHERE key = $1', [version.key]);
  return true;
}

export async function removeVideo(sql: Sql, id: string): Promise<boolean> {
  const versions = await lockVersions(sql, id);
  await sql('DELETE FROM vtg.videos WHERE id = $1', [id]);
  return versions.length > 0;
}
