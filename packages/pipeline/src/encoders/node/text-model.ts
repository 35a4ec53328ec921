import type { TextEncoder } from '@vtg/core';
import type { Embedded, TextNetwork } from '../text-network.js';
import { takingTurns } from '../turns.js';
import { cacheFolder, findModel, type OpenTextModelOptions } from './model-folder.js';
import { VectorCache } from './vector-cache.js';

export type { OpenTextModelOptions };

/** A pretrained text encoder. It loads its network when it first meets a text that is not cached. */
export interface TextModel extends TextEncoder {
  /** The caller must not change the vectors. A text past the model's limit is refused. */
  encode(texts: readonly string[]): Promise<Embedded[]>;
  /** Frees the network's memory, until a text needs it again. */
  unload(): Promise<void>;
}

/**
 * Opens a pretrained text encoder through transformers.js. It gives a vector for each token and one for the sentence,
 * and caches both. With CLIP, the sentence's vector is also the only token's.
 *
 * @param model - A name on the Hugging Face hub, such as `Xenova/all-MiniLM-L6-v2`, or a folder with such a model.
 */
export async function openTextModel(model: string, options: OpenTextModelOptions = {}): Promise<TextModel> {
  const { id, digest, load } = await findModel(model, options);
  const cache = new VectorCache(cacheFolder(options), digest);
  let network: TextNetwork | undefined;

  // Calls take turns, so that none finds the network half loaded, or loses it while it runs.
  const inTurn = takingTurns();

  async function encode(texts: readonly string[]): Promise<Embedded[]> {
    const found = new Map<string, Embedded | undefined>();
    for (const text of new Set(texts)) found.set(text, await cache.get(text));
    const missing = [...found.keys()].filter((text) => !found.get(text));
    if (missing.length > 0) {
      network ??= await load();
      for await (const [at, vectors] of network.embed(missing.map(network.tokenize, network))) {
        found.set(missing[at], vectors);
        await cache.set(missing[at], vectors);
      }
    }
    return texts.map((text) => found.get(text) as Embedded);
  }

  async function unload(): Promise<void> {
    await network?.dispose();
    network = undefined;
  }

  // Configurations name the width in many ways, and a vector cannot be wrong about it.
  const [{ dim }] = await encode(['a']);
  return { id, dim, encode: (texts) => inTurn(() => encode(texts)), unload: () => inTurn(unload) };
}
