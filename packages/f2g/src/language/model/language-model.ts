import type { FileSource, TextEncoder } from '@vtg/core';
import { digestOf } from '../../digest.js';
import { type Chat, readChat } from './chat.js';
import { Decoder } from './decoder.js';
import { readDecoderConfig, readWeights } from './files.js';

/**
 * A pretrained language model. It stands where a model's text encoder does, so a checkpoint names it and refuses any
 * other. A text's "vectors" are its token numbers.
 */
export interface LanguageModel extends TextEncoder, Disposable {
  readonly decoder: Decoder;
  readonly chat: Chat;
  dispose(): void;
}

/** Loads a Hugging Face model of the Llama family from its own files, onto the active backend. */
export async function loadLanguageModel(source: FileSource): Promise<LanguageModel> {
  const config = await readDecoderConfig(source);
  const chat = await readChat(source);
  const { weights, samples } = await readWeights(source, config);
  const decoder = new Decoder(config, weights);
  const { architecture, rotaryBase, epsilon, heads, keyHeads } = config;
  const digest = await digestOf([rotaryBase, epsilon, heads, keyHeads], samples);
  const dispose = (): void => decoder.dispose();
  return {
    id: `${architecture}@${digest.slice(0, 12)}`,
    dim: 1,
    encode: async (texts) =>
      texts.map(chat.encode).map((tokens) => ({ values: Float32Array.from(tokens), steps: tokens.length, dim: 1 })),
    decoder,
    chat,
    dispose,
    [Symbol.dispose]: dispose,
  };
}
