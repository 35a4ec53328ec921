import * as tf from '@tensorflow/tfjs';
import { tidy } from '@vtg/core';
import { VtgError } from '@vtg/metrics';
import { KeyValueCache } from '../key-value-cache.js';
import type { Llama } from './llama.js';
import type { PlacedVideo } from './placed-video.js';

/** What {@link generate} goes on from, and when it stops. */
export interface GenerateOptions {
  /** The prompt's tokens. */
  readonly inputIds: readonly number[];
  /** Visual tokens that take the place of some of `inputIds`. */
  readonly videos?: readonly PlacedVideo[];
  /** The tokens before `inputIds`. It does not change, so it serves any number of calls. */
  readonly cache?: KeyValueCache;
  /** The token that ends the text, such as `chat.end`. It is not part of the result. */
  readonly end?: number;
  /** Default 64. Writing also stops when the context is full. */
  readonly maxTokens?: number;
  /** Stops the work when it is aborted. */
  readonly signal?: AbortSignal;
}

/**
 * Greedy decoding: the tokens that a decoder writes when it always takes the likeliest.
 *
 * @example
 * const { decoder, chat } = await openLanguageModel('HuggingFaceTB/SmolLM2-135M-Instruct');
 * chat.decode(await generate(decoder, { inputIds: chat.encode('A man opens the'), maxTokens: 3 }));
 */
export async function generate(decoder: Llama, options: GenerateOptions): Promise<number[]> {
  const { inputIds, videos, end, maxTokens = 64, signal } = options;
  if (!Number.isInteger(maxTokens) || maxTokens < 1)
    throw new VtgError('INVALID_ARGUMENT', `maxTokens must be a whole number from 1 up, but is ${maxTokens}.`);
  const cache = options.cache?.fork() ?? new KeyValueCache();
  async function next(inputs: Pick<GenerateOptions, 'inputIds' | 'videos'>): Promise<number> {
    signal?.throwIfAborted();
    const best = tidy(() => {
      const { lastHiddenState } = decoder.forward({ ...inputs, cache });
      return tf.argMax(decoder.logits(tf.slice(lastHiddenState, inputs.inputIds.length - 1)), 1);
    });
    return (await best.data().finally(() => best.dispose()))[0];
  }
  try {
    const written: number[] = [];
    for (let token = await next({ inputIds, videos }); token !== end; token = await next({ inputIds: [token] })) {
      written.push(token);
      if (written.length === maxTokens || cache.length === decoder.config.max_position_embeddings) break;
    }
    return written;
  } finally {
    cache.dispose();
  }
}
