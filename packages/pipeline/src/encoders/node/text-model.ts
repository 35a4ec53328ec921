import type { Embedded, PretrainedEncoder } from '@vtg/models';
import { cacheFolder } from '@vtg/models/node';
import type { OpenTextModelOptions } from '../options.js';
import { openPretrained } from './open.js';
import { VectorCache } from './vector-cache.js';

/**
 * Opens a pretrained text encoder. It gives a vector for each token and one for the sentence, and caches those of queries,
 * which the caller must not change. With an ONNX export of CLIP, the sentence's vector is also the only token's.
 *
 * @param model - A name on the Hugging Face hub, such as `sentence-transformers/all-MiniLM-L6-v2`, perhaps with
 * `@revision`; or a folder with such a model.
 */
export async function openTextModel(model: string, options: OpenTextModelOptions = {}): Promise<PretrainedEncoder> {
  const encoder = await openPretrained(model, options);
  const cache = new VectorCache(cacheFolder(options.cache), encoder);

  async function encode(texts: readonly string[]): Promise<Embedded[]> {
    const found = new Map<string, Embedded | undefined>();
    for (const text of new Set(texts)) found.set(text, await cache.get(text));
    const missing = [...found.keys()].filter((text) => !found.get(text));
    for (const [at, vectors] of (await encoder.encode(missing)).entries()) {
      found.set(missing[at], vectors);
      await cache.set(missing[at], vectors);
    }
    return texts.map((text) => found.get(text) as Embedded);
  }
  return { ...encoder, encode };
}
