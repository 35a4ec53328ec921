import { randomUUID } from 'node:crypto';
import { existsSync, realpathSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import type { RunFiles } from '@vtg/core';
import { decodeVersionedJson, encodeVersionedJson, naming } from '@vtg/core/internal';
import { cacheFolder } from '@vtg/models/node';
import { z } from 'zod';
import { isBuiltInModel } from '../../models.js';
import { discreetWay } from '../../node/places.js';
import { FLAGS_FILE } from '../../node/run-folder.js';
import { writeWholeFile } from '../../node/write-file.js';

// The flags that a run began with, as far as they are not settings. A run's folder may be passed on, so it holds no path
// that gives a home folder away. It may come from a stranger, so it never names code. Both kinds of path are kept in the
// user's own cache, under a random ID. That is never the folder of `--cache`, which the run's file could name.

const PATH_FLAGS = ['train', 'val', 'features', 'text', 'reasoner', 'durations', 'init', 'cache'] as const;

const plainFlags = z
  .object({
    // Names, where they are no paths.
    model: z.string().refine(isBuiltInModel, 'it must be a built-in model'),
    text: z.string(),
    reasoner: z.string(),
    stages: z.array(z.int()),
    step: z.array(z.number()),
    array: z.array(z.string()),
    textArray: z.string(),
    annotators: z.enum(['consensus', 'all']),
    dtype: z.enum(['f32', 'bf16', 'int8']),
    pooling: z.enum(['mean', 'cls', 'lasttoken', 'max']),
    maxSeqLength: z.int(),
    queryPrefix: z.string(),
    passagePrefix: z.string(),
    backend: z.enum(['auto', 'native', 'wasm', 'webgpu', 'cpu']),
    threads: z.int().min(1),
  })
  .partial();

const FORMAT = {
  name: "file of a run's flags",
  version: 1,
  schema: z.object({
    id: z.uuid(),
    flags: plainFlags,
    /** From the run's folder. `null` stands for one that only the cache has. */
    paths: z.partialRecord(z.enum(PATH_FLAGS), z.array(z.string().nullable())),
    hasModelFile: z.boolean(),
  }),
};

const cachedSchema = z.object({ version: z.literal(1), paths: z.record(z.string(), z.array(z.string())) });

type PathFlag = (typeof PATH_FLAGS)[number] | 'model';
type Paths = Partial<Record<PathFlag, string[]>>;

/** The flags that a run can remember. */
export type SavedFlags = z.output<typeof plainFlags> &
  Partial<Record<Exclude<PathFlag, 'features'>, string>> & { features?: string[] };

/** What a run's folder and the cache say. */
export interface RecalledFlags {
  readonly id: string;
  readonly flags: SavedFlags;
  /** The flags whose files cannot be found any more. */
  readonly lost: readonly PathFlag[];
}

const cachedFile = (id: string): string => join(cacheFolder(), 'runs', `${id}.json`);

/** Stands for a path that is known to be lost, so that the flag is not taken for one that was never given. */
export const LOST = '';

/** A pipe, or a descriptor of this process, leads elsewhere next time. */
const isFleeting = (path: string): boolean => /^\/(?:dev\/(?:std|fd\/)|proc\/)/.test(path);

/** Links to files are not followed, since a reader may go by the file's name. */
function absolute(path: string): string {
  const [folder, name] = [dirname(resolve(path)), basename(resolve(path))];
  return join(existsSync(folder) ? realpathSync(folder) : folder, name);
}

function pathsOf(flags: SavedFlags): Paths {
  const isName = (flag: PathFlag, value: string): boolean =>
    flag === 'model' ? isBuiltInModel(value) : ['text', 'reasoner'].includes(flag) && !existsSync(value);
  return Object.fromEntries(
    [...PATH_FLAGS, 'model' as const].flatMap((flag) => {
      const values = [flags[flag] ?? []].flat();
      if (values.length === 0 || isName(flag, values[0])) return [];
      return [[flag, values.map((value) => (value === LOST || isFleeting(value) ? LOST : absolute(value)))]];
    }),
  );
}

/**
 * Saves flags with the run that is in `folder` once it has ended. Gives whether all of them could be kept.
 *
 * @param id - That of the flags which these were recalled from, if they were.
 */
export async function saveFlags(
  flags: SavedFlags,
  { folder, files, id = randomUUID() }: { readonly folder: string; readonly files: RunFiles; readonly id?: string },
): Promise<boolean> {
  const paths = pathsOf(flags);
  const { model, ...inputs } = paths;
  const wayTo = (path: string): string | null =>
    path === LOST ? null : (discreetWay(realpathSync(folder), path) ?? null);
  const ways = Object.entries(inputs).map(([flag, all]) => [flag, all.map(wayTo)] as const);
  const needsCache = model !== undefined || ways.some(([, all]) => all.includes(null));
  const isCached =
    (needsCache || flags.cache === undefined) &&
    (await writeWholeFile(cachedFile(id), `${JSON.stringify({ version: 1, paths })}\n`).then(
      () => true,
      () => false,
    ));
  const plain = plainFlags.parse(Object.fromEntries(Object.entries(flags).filter(([flag]) => !(flag in paths))));
  const document = { id, flags: plain, paths: Object.fromEntries(ways), hasModelFile: model !== undefined };
  await files.write(FLAGS_FILE, new TextEncoder().encode(encodeVersionedJson(FORMAT, document)));
  return isCached || !needsCache;
}

/**
 * The flags that {@link saveFlags} kept, or `undefined` if the run has none.
 *
 * @param file - Where they are now.
 */
export async function recallFlags(folder: string, file = join(folder, FLAGS_FILE)): Promise<RecalledFlags | undefined> {
  if (!existsSync(file)) return undefined;
  const read = async (path: string): Promise<unknown> => JSON.parse(await readFile(path, 'utf8'));
  const stored = await naming(file, async () => decodeVersionedJson(FORMAT, await read(file), 'DAMAGED'), 'DAMAGED');
  const cached: Paths = await read(cachedFile(stored.id))
    .then((json) => cachedSchema.parse(json).paths)
    .catch(() => ({}));
  const flags: Record<string, unknown> = { ...stored.flags };
  const lost: PathFlag[] = [];
  const named = Object.entries({ ...stored.paths, ...(stored.hasModelFile && { model: [null] }) });
  for (const [flag, ways] of named as [PathFlag, (string | null)[]][]) {
    const found = ways.map((way, at) =>
      [way === null ? LOST : resolve(realpathSync(folder), way), cached[flag]?.[at] ?? LOST].find(existsSync),
    );
    if (found.includes(undefined)) lost.push(flag);
    else flags[flag] = flag === 'features' ? found : found[0];
  }
  return { id: stored.id, flags: flags as SavedFlags, lost };
}
