// One part of the work on a file. `add` does them in turn, and workers do them in any order.
import { isDeepStrictEqual } from 'node:util';
import { isVtgError, VtgError } from '@vtg/metrics';
import type { IndexingOptions, VideoVectors } from '@vtg/pipeline';
import { isSetupFault } from '@vtg/pipeline/internal';
import type { Context } from '../context.js';
import { isDatabaseFault, type Sql } from '../database/database.js';
import { missingParts, PART_STEPS, type Part, publish, storePart } from '../store/parts.js';
import { refreshIndexes } from '../store/vector-index.js';
import { beginVersion, isPending, lockVersion, type Stamps, type Version } from '../store/versions.js';
import { stampsOf } from './stamps.js';

const MOST_RESTARTS = 3;

/** Where a video stands after a part. */
export interface Standing {
  /** A new one if the file has changed, and none if the video was removed or replaced meanwhile. */
  readonly version?: Version;
  readonly missing: readonly Part[];
  /** Whether this very part made the video whole. */
  readonly isPublished?: boolean;
  /** The video's steps, if a part was read. */
  readonly steps?: number;
}

/** Whether every file would meet this error, so that it is no reason to give one up. */
export const stopsAllWork = (error: unknown): boolean =>
  isSetupFault(error) || isVtgError(error, 'MISMATCH', 'BUSY') || isDatabaseFault(error);

export const isSamePart = (a: Part, b: Part): boolean => a.reads === b.reads && a.first === b.first;

export async function standingOf(sql: Sql, version: Version | undefined): Promise<Standing> {
  return { version, missing: isPending(version) ? await missingParts(sql, version) : [] };
}

/** Gives the part's vectors, or the file's new stamps if it is not the file of this version, before or after. */
async function read(
  { finders }: Context,
  version: Version,
  { reads, first }: Part,
  watch: IndexingOptions,
): Promise<VideoVectors | Stamps> {
  const { reading } = version;
  const path = version.path as string;
  const changed = async (): Promise<Stamps | undefined> => {
    const stamps = await stampsOf(path, reading);
    return isDeepStrictEqual(stamps, version.stamps) ? undefined : stamps;
  };
  const before = await changed();
  if (before) return before;
  const finder = await finders.reader(reading, watch.signal);
  const part = reads === 'words' ? { reads } : { reads, from: first, to: first + PART_STEPS };
  const encoding = finder.encodePart(path, part, { ...watch, language: reading.language });
  await Promise.allSettled([encoding]);
  watch.signal?.throwIfAborted();
  return (await changed()) ?? encoding;
}

/**
 * Reads a part and stores it. Doing one twice does no harm.
 *
 * @param alongside - Runs in the transaction that stores the part.
 */
export async function doPart(
  context: Context,
  started: Version,
  part: Part,
  watch: IndexingOptions,
  alongside?: (sql: Sql, standing: Standing) => Promise<void>,
): Promise<Standing> {
  const result = await read(context, started, part, watch);

  async function store(sql: Sql): Promise<Standing> {
    const standing = await standingOf(sql, await lockVersion(sql, started));
    const { version } = standing;
    if (!isPending(version)) return standing;
    if (!('tracks' in result)) {
      if (version.restarts >= MOST_RESTARTS)
        throw new VtgError(
          'BAD_INPUT',
          `${version.path}: it keeps changing while it is read. Is it still being written, or do workers see copies with different times?`,
        );
      const restarted = { ...version, stamps: result, restarts: version.restarts + 1 };
      return standingOf(sql, await beginVersion(sql, restarted, version.state));
    }
    if (standing.missing.some((one) => isSamePart(one, part))) await storePart(sql, version, part, result);
    const missing = await missingParts(sql, version);
    if (missing.length > 0) return { version, missing, steps: result.duration / result.step };
    await publish(sql, version);
    return { version: { ...version, state: 'ready' }, missing, isPublished: true };
  }

  return context.database.transaction(
    async (sql) => {
      const standing = await store(sql);
      await alongside?.(sql, standing);
      return standing;
    },
    { signal: watch.signal },
  );
}

/** After a change. Searches are right without it, so a failure is only a warning. */
export async function keepUp({ database, warn }: Context, signal?: AbortSignal): Promise<void> {
  try {
    await refreshIndexes(database, signal);
    await database.tidy();
  } catch (error) {
    signal?.throwIfAborted();
    if (!isDatabaseFault(error)) throw error;
    warn(`The vector index was not renewed, which is tried again after the next video. ${(error as Error).message}`);
  }
}
