import { resolve } from 'node:path';
import { naming } from '@vtg/core/internal';
import { isVtgError, VtgError } from '@vtg/metrics';
import type { IndexProgress, VideoVectors } from '@vtg/pipeline';
import { checkOptions, fromVectors, listMedia, statInput } from '@vtg/pipeline/internal';
import { checkAdd, checkId, refuse } from '../checks.js';
import type { Context } from '../context.js';
import type { Added, AddOptions } from '../contracts.js';
import { idsOfFiles } from '../store/catalog.js';
import { publish, storePart } from '../store/parts.js';
import { readSpaces } from '../store/spaces.js';
import {
  beginVersion,
  failVersion,
  isPending,
  keepIfCurrent,
  readReady,
  removeVideo,
  type Wanted,
} from '../store/versions.js';
import { doPart, keepUp, standingOf, stopsAllWork } from './do-part.js';
import { missingFrom } from './missing.js';
import { keepingStored, stampsOf } from './stamps.js';

/** For progress: the share of a file's work that its words are taken to be. */
const WORDS_SHARE = 0.2;

/** A file, and the ID that it is added under. */
interface NamedFile {
  readonly id: string;
  readonly path: string;
}

const nothing = (): Added => ({ added: [], unchanged: [], queued: [], failed: [], missing: [], removed: [] });

function checked(vectors: VideoVectors): VideoVectors {
  try {
    return fromVectors(vectors);
  } catch (error) {
    refuse((error as Error).message.replace(/^open:/, 'add:'));
  }
}

async function addVectors(context: Context, given: VideoVectors, options: AddOptions): Promise<Added> {
  const { database, finders } = context;
  const { id, metadata, queue, signal } = options;
  if (!Object(given).tracks) refuse("add: give the path of a file or a folder, or what an index's toVectors gave.");
  if (id === undefined) refuse('add: vectors need an id.');
  if (queue) refuse('add: vectors need no work, so they are not queued.');
  const vectors = checked(given);
  const spaces = await database.transaction(readSpaces, { snapshot: true, signal });
  await finders.remember(signal);
  for (const { values, steps, dim, ...space } of vectors.tracks) {
    // The first vectors of their kind decide the encoder, so it must be one that can be opened.
    if (spaces.some(({ about }) => about.reads === space.reads)) continue;
    const width = await finders.widthOf(space, signal);
    if (width !== dim) refuse(`add: the ${space.reads} are ${dim} wide, but ${space.encoder} gives ${width}.`);
  }
  await database.transaction(
    async (sql) => {
      const version = await beginVersion(sql, { id, path: null, stamps: null, reading: {}, metadata }, 'adding');
      for (const reads of ['frames', 'words'] as const) await storePart(sql, version, { reads, first: 0 }, vectors);
      await publish(sql, version);
    },
    { signal },
  );
  await keepUp(context, signal);
  return { ...nothing(), added: [id] };
}

/** Does all of a file's parts that are not stored yet. A file that fails is recorded so. */
async function addFile(
  context: Context,
  wanted: Wanted,
  { signal, onWarning = context.warn }: AddOptions,
  report: (reads: IndexProgress['reads'], share: number) => void,
): Promise<void> {
  const { database } = context;
  let standing = await database.transaction(async (sql) => standingOf(sql, await beginVersion(sql, wanted, 'adding')), {
    signal,
  });
  while (isPending(standing.version)) {
    const { version, steps = Infinity } = standing;
    const [part] = standing.missing;
    const onProgress = ({ reads, done, total }: IndexProgress): void => {
      const frames = Math.min((part.first + done) / steps, 1);
      report(reads, reads === 'frames' ? WORDS_SHARE + (1 - WORDS_SHARE) * frames : (WORDS_SHARE * done) / total);
    };
    standing = await doPart(context, version, part, { signal, onWarning, onProgress }).catch(async (error) => {
      signal?.throwIfAborted();
      if (!stopsAllWork(error))
        await database.transaction((sql) => failVersion(sql, version, error.message, error), { signal });
      throw error;
    });
  }
  if (standing.version?.state !== 'ready')
    throw new VtgError('BAD_INPUT', `${wanted.path}: another call removed it, replaced it or gave it up meanwhile.`);
}

async function queueFile({ database, queue }: Context, wanted: Wanted, signal?: AbortSignal): Promise<void> {
  const jobs = await queue(signal);
  await database.transaction(
    async (sql) => jobs.offer(sql, await standingOf(sql, await beginVersion(sql, wanted, 'queued'))),
    { signal },
  );
}

/** What is to be read of a file, or nothing if the library has it as it is. */
async function changeOf({ database }: Context, asked: Wanted & { path: string }, signal?: AbortSignal) {
  const isCurrent = (wanted: Wanted) => database.transaction((sql) => keepIfCurrent(sql, wanted), { signal });
  if (await isCurrent(asked)) return undefined;
  const stored = await database.transaction((sql) => readReady(sql, asked.id), { snapshot: true, signal });
  const kept = stored && (await keepingStored(asked.path, asked.reading, stored));
  if (!kept) return asked;
  const wanted = { ...asked, ...kept };
  return (await isCurrent(wanted)) ? undefined : wanted;
}

/** @param passOver - Hears of each file that fails. It may throw. */
async function addFiles(
  context: Context,
  paths: readonly string[],
  options: AddOptions,
  passOver: (file: NamedFile, error: Error) => void,
): Promise<Pick<Added, 'added' | 'unchanged' | 'queued'>> {
  const { database, finders } = context;
  const { metadata, queue, onProgress, signal } = options;
  const { added, unchanged, queued } = nothing();
  const reading = finders.reading(options.language);
  const attempt = (file: NamedFile, work: () => Promise<void>): Promise<void> =>
    work().catch((error) => {
      signal?.throwIfAborted();
      if (stopsAllWork(error) || !isVtgError(error)) throw error;
      passOver(file, error);
    });

  // A file that the library has keeps its ID.
  const known =
    options.id === undefined
      ? await database.transaction((sql) => idsOfFiles(sql, paths), { snapshot: true, signal })
      : undefined;
  const files = paths.flatMap((path) => (known?.get(path) ?? [options.id ?? path]).map((id) => ({ id, path })));
  const changed: (Wanted & NamedFile)[] = [];
  for (const { id, path } of files) {
    await attempt({ id, path }, async () => {
      const asked = { id: checkId(id), path, reading, metadata, stamps: await stampsOf(path, reading) };
      const wanted = await changeOf(context, asked, signal);
      if (wanted) changed.push(wanted);
      else unchanged.push(id);
    });
  }

  for (const [at, wanted] of changed.entries()) {
    let latest: Pick<IndexProgress, 'reads' | 'done'> = { reads: 'words', done: at };
    const report = (reads: IndexProgress['reads'], share: number): void => {
      latest = { reads, done: Math.max(latest.done, at + share) };
      onProgress?.({ video: wanted.id, ...latest, total: changed.length });
    };
    report('words', 0);
    await attempt(wanted, async () => {
      await (queue ? queueFile(context, wanted, signal) : addFile(context, wanted, options, report));
      (queue ? queued : added).push(wanted.id);
    });
    report(latest.reads, 1);
    if (!queue) await keepUp(context, signal);
  }
  return { added, unchanged, queued };
}

async function addFolder(context: Context, folder: string, options: AddOptions): Promise<Added> {
  const { id, prune, signal } = options;
  if (id !== undefined) refuse(`${folder} is a folder, and an ID is for one video.`);
  const { database } = context;
  const { failed, missing, removed } = nothing();
  const paths = await listMedia(folder, ({ message }) => failed.push({ video: folder, cause: message }));
  // A drive that is not mounted looks like this too, so nothing is pruned.
  if (paths.length === 0) throw new VtgError('BAD_INPUT', `${folder}: the folder has no videos and no subtitles.`);
  const unread = new Set<string>();
  const done = await addFiles(context, paths, options, (file, { message }) => {
    failed.push({ video: file.id, cause: message });
    unread.add(file.path);
  });
  const owners = paths.filter((path) => !unread.has(path));
  for (const video of await missingFrom(database, folder, { listed: paths, owners }, signal)) {
    const isPruned = prune && !video.mayReturn;
    if (isPruned) await database.transaction((sql) => removeVideo(sql, video.id), { signal });
    (isPruned ? removed : missing).push(video.id);
  }
  return { ...done, failed, missing, removed };
}

export async function add(context: Context, source: string | VideoVectors, options: AddOptions): Promise<Added> {
  const { language, signal } = options;
  checkAdd(options);
  checkOptions({ language });
  if (typeof source !== 'string') return addVectors(context, source, options);
  if (source === '') refuse('add: the path is empty.');
  const stats = await naming(source, () => statInput(source));
  if (options.queue) context.finders.expectFolders();
  await context.finders.expectOwnEncoders(signal);
  await context.finders.remember(signal);
  if (stats.isDirectory()) return addFolder(context, resolve(source), options);
  const done = await addFiles(context, [resolve(source)], options, (_, error) => {
    throw error;
  });
  return { ...nothing(), ...done };
}
