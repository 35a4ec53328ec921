import type { Chat, EncodedText, LanguageModel } from '@vtg/core';
import type { ModelFiles } from '../hub/model-files.js';
import { readJson } from '../hub/read.js';
import { weightHashes } from '../weights/files.js';
import { planLoading } from '../weights/load.js';
import type { LoadOptions } from '../weights/options.js';
import { createChat, readChatFiles } from './chat.js';
import { parseLlamaConfig } from './config.js';
import { identityOf } from './identity.js';
import { Llama } from './llama.js';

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
export async function loadLanguageModel(files: ModelFiles, options?: LoadOptions): Promise<LanguageModel<Llama>> {
  const config = parseLlamaConfig(await readJson(files, 'config.json'));
  const load = planLoading({ name: config.model_type, create: () => new Llama(config) }, files, options);
  const chatFiles = await readChatFiles(files);
  const chat = await createChat(chatFiles);
  const { network: decoder, samples } = await load();
  try {
    const id = await identityOf({ config, samples, hashes: await weightHashes(files), chat: chatFiles });
    return new LoadedModel(id, files.location, decoder, chat);
  } catch (error) {
    decoder.dispose();
    throw error;
  }
}
