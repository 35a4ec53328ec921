import type { Chat, EncodedText, LanguageModel } from '@vtg/core';
import type { ModelFiles } from '../hub/model-files.js';
import { readJson } from '../hub/read.js';
import { loadWeights, type WeightPart, weightFiles } from '../weights.js';
import { createChat, readChatFiles } from './chat.js';
import { parseLlamaConfig } from './config.js';
import { addToSample, identityOf } from './identity.js';
import { Llama } from './llama.js';
import { expectRoomFor } from './size.js';

/** `parameters()` looks into plain objects, but not into a class. So a module that keeps this does not save its weights. */
class LoadedModel implements LanguageModel<Llama> {
  readonly dim = 1;

  constructor(
    readonly id: string,
    readonly location: string,
    readonly decoder: Llama,
    readonly chat: Chat,
  ) {}

  readonly encode = async (texts: readonly string[]): Promise<EncodedText[]> =>
    texts.map((text) => {
      const values = Float32Array.from(this.chat.encode(text));
      return { values, steps: values.length, dim: 1 };
    });

  readonly dispose = (): void => this.decoder.dispose();
  readonly [Symbol.dispose] = this.dispose;
}

/**
 * Loads a chat model of the Llama family onto the active backend, frozen. One that is not supported, or is too large,
 * is refused before any weight is fetched.
 */
export async function loadLanguageModel(files: ModelFiles, signal?: AbortSignal): Promise<LanguageModel<Llama>> {
  const config = parseLlamaConfig(await readJson(files, 'config.json'));
  expectRoomFor(config);
  const chatFiles = await readChatFiles(files);
  const chat = await createChat(chatFiles);
  const samples = new Map<string, Float32Array<ArrayBuffer>>();
  const onValues = (path: string, part: WeightPart): void => addToSample(samples, path, part);
  const decoder = await loadWeights(() => new Llama(config), files, { onValues, signal });
  try {
    const hashes = await Promise.all((await weightFiles(files)).map((path) => files.sha256(path)));
    const id = await identityOf({ config, samples, hashes, chat: chatFiles });
    return new LoadedModel(id, files.location, decoder.freeze(), chat);
  } catch (error) {
    decoder.dispose();
    throw error;
  }
}
