import { readdir, stat } from 'node:fs/promises';
import { basename, dirname, parse } from 'node:path';
import { VtgError } from '@vtg/metrics';
import type { FileSource } from '../contracts.js';
import { type ArrayFile, openNpy, openNpz, openSafetensors } from '../io/array-file.js';
import { readVectors } from '../io/read-vectors.js';
import type { TokenVectors } from '../io/token-arrays.js';
import { naming } from '../validate.js';
import { folderSource, plainly } from './folder-source.js';
import { openHdf5 } from './hdf5.js';
import { MANIFEST_FILE, type Manifest, readManifest } from './manifest.js';

type Opener = (source: FileSource, file: string) => Promise<ArrayFile>;

const OPENERS = new Map<string, Opener>([
  ['.npy', openNpy],
  ['.npz', openNpz],
  ['.safetensors', openSafetensors],
  ['.h5', openHdf5],
  ['.hdf5', openHdf5],
]);
const FORMATS = [...OPENERS.keys()].join(', ');

const openerOf = (file: string): Opener | undefined => OPENERS.get(parse(file).ext.toLowerCase());

/** A safetensors file of its own can give a video's length in seconds, in its metadata. */
export type StoredVectors = TokenVectors & { readonly duration?: number };

/** One sequence of vectors for each key: a folder with a file for each, or one file that holds them all. */
export interface ArrayCollection {
  readonly manifest: Manifest;
  readonly keys: readonly string[];
  has(key: string): boolean;
  /** The file that holds a key, for messages. */
  locate(key: string): string;
  /** @param takesTokens - Whether `[T, S, D]` is read, as visual tokens. Default false. */
  read(key: string, takesTokens?: boolean): Promise<StoredVectors>;
}

function groupBy(names: readonly string[], keyOf: (name: string) => string): Map<string, string[]> {
  const groups = new Map<string, string[]>();
  for (const name of names) {
    const group = groups.get(keyOf(name));
    if (group) group.push(name);
    else groups.set(keyOf(name), [name]);
  }
  return groups;
}

/** The names that may hold the vectors: all of them, or the chosen one. A lone array without a name needs no choice. */
function choose(names: readonly string[], prefix: string, array: string | undefined): readonly string[] {
  if (array === undefined || (names.length === 1 && names[0] === prefix.slice(0, -1))) return names;
  if (names.includes(prefix + array)) return [prefix + array];
  throw new VtgError('BAD_INPUT', `it has no array named "${array}", only: ${names.slice(0, 8).join(', ')}.`);
}

async function openArchive(path: string, manifest: Manifest, array: string | undefined): Promise<ArrayCollection> {
  const open = openerOf(path);
  if (!open || open === openNpy)
    throw new VtgError('UNSUPPORTED', `${path}: this must be a folder, or one .npz, .safetensors or HDF5 file.`);
  const file = await naming(path, () => open(folderSource(dirname(path)), basename(path)));
  const groups = groupBy(file.names, (name) => name.split('/')[0]);
  const locate = (key: string): string => `${path}, entry ${key}`;
  return {
    manifest,
    keys: [...groups.keys()],
    has: (key) => groups.has(key),
    locate,
    read: (key, takesTokens = false) =>
      naming(locate(key), () => readVectors(file, choose(groups.get(key) ?? [], `${key}/`, array), takesTokens)),
  };
}

/** @param array - The array to read, where a file has several. Default: the manifest's, or else the only matrix. */
export async function openCollection(path: string, array?: string): Promise<ArrayCollection> {
  const isFolder = (await naming(path, () => stat(path).catch(plainly))).isDirectory();
  const folder = isFolder ? path : dirname(path);
  const source = folderSource(folder);
  const names = await naming(folder, () => readdir(folder).catch(plainly));
  const manifestName = names.find((name) => name.toLowerCase() === MANIFEST_FILE);
  const manifest = manifestName ? await readManifest(source, manifestName) : {};
  const chosen = array ?? manifest.array;
  if (!isFolder) return openArchive(path, manifest, chosen);

  const files = groupBy(names.filter(openerOf), (name) => parse(name).name);
  if (files.size === 0) throw new VtgError('BAD_INPUT', `${path}: the folder has no feature files (${FORMATS}).`);
  const locate = (key: string): string => source.locate(files.get(key)?.[0] ?? key);
  return {
    manifest,
    keys: [...files.keys()],
    has: (key) => files.has(key),
    locate,
    read: (key, takesTokens = false) =>
      naming(locate(key), async () => {
        const [name, rival] = files.get(key) ?? [];
        if (rival) throw new VtgError('BAD_INPUT', `${rival} has the same name. Keep one of them.`);
        const file = await (openerOf(name) as Opener)(source, name);
        try {
          const vectors = await readVectors(file, choose(file.names, '', chosen), takesTokens);
          const duration = Number(file.metadata?.duration);
          return duration > 0 && Number.isFinite(duration) ? { ...vectors, duration } : vectors;
        } finally {
          file.close?.();
        }
      }),
  };
}

/** The message for a key that a collection lacks. It shows how the keys look, since that is the usual cause. */
export function missing(path: string, what: string, { keys }: ArrayCollection): Error {
  const hint = keys.length === 1 ? ' If that one file holds them all, give the path of the file.' : '';
  return new VtgError(
    'NOT_FOUND',
    `${path} has no features for ${what}. Its entries look like: ${keys.slice(0, 3).join(', ')}.${hint}`,
  );
}
