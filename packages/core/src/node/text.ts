import { stat } from 'node:fs/promises';
import { basename, dirname, resolve } from 'node:path';
import { type QueryId, VtgError } from '@vtg/metrics';
import { openGlove } from '../data/glove.js';
import type { EncodedText, TextEncoder } from '../encoder-contracts.js';
import { naming } from '../validate.js';
import { missing, openCollection } from './array-collection.js';
import { folderSource, plainly } from './folder-source.js';

/** Options of {@link openText}. */
export interface OpenTextOptions {
  /** For token features: the array to read, where a file has several. */
  readonly array?: string;
}

async function openTokenFeatures(path: string, array: string | undefined): Promise<TextEncoder> {
  const collection = await openCollection(path, array);
  const [first] = collection.keys;
  const { dim } = await collection.read(first);

  async function read(id: QueryId | undefined): Promise<EncodedText> {
    if (id === undefined)
      throw new VtgError('UNSUPPORTED', `${path} holds features by query ID, so it cannot encode a new sentence.`);
    const key = [`qid${id}`, `${id}`].find(collection.has);
    if (key === undefined) throw missing(path, `query ${JSON.stringify(id)}`, collection);
    const tokens = await collection.read(key);
    if (tokens.dim !== dim) {
      throw new VtgError(
        'MISMATCH',
        `${collection.locate(key)}: the width is ${tokens.dim}, but ${collection.locate(first)} has ${dim}.`,
      );
    }
    return tokens;
  }

  return {
    id: collection.manifest.encoder ?? 'token-features',
    precomputed: true,
    array,
    dim,
    encode: (texts, ids = []) => Promise.all(texts.map((_, index) => read(ids[index]))),
  };
}

/**
 * Opens a text encoder.
 *
 * @param path - A GloVe text file; or a folder of precomputed token features, with one `[tokens, dim]` file for each
 * query, named `qid7.npz` or `7.npy` after its ID.
 */
export async function openText(path: string, options: OpenTextOptions = {}): Promise<TextEncoder> {
  const isFolder = (await naming(path, () => stat(path).catch(plainly))).isDirectory();
  const text = isFolder
    ? openTokenFeatures(path, options.array)
    : openGlove(folderSource(dirname(path)), basename(path));
  return { ...(await text), location: resolve(path) };
}
