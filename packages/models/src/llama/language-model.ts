import type { Chat, EncodedText, LanguageModel, WeightType } from '@vtg/core';
import type { ModelFiles } from '../hub/model-files.js';
import { readJson } from '../hub/read.js';
import { weightHashes } from '../weights/files.js';
import { planLoading } from '../weights/load.js';
import { defaultDtype, type LoadOptions } from '../weights/options.js';
import { type ChatKind, createChat, type MarkedChat, readChatFiles } from './chat.js';
import { checkpointName, type LlamaConfig, parseLlamaConfig } from './config.js';
import { identityOf } from './identity.js';
import { Llama } from './llama.js';

/** `parameters()` looks into plain objects, but not into a class. So a module that keeps this does not save its weights. */
export class LoadedModel implements LanguageModel<Llama> {
  readonly dim = 1;

  constructor(
    readonly id: string,
    readonly location: string,
    readonly dtype: WeightType,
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

/** A decoder, which may be a part of a larger checkpoint. */
export interface DecoderPlan extends ChatKind {
  /** Names its converted copies. */
  readonly name: string;
  readonly config: LlamaConfig;
  /** Where its embeddings and layers lie in the checkpoint. Default `model`. */
  readonly modelPath?: string;
  /** Sees the chat before any weight is fetched, and may refuse it. */
  readonly check?: (chat: MarkedChat) => void;
}

export async function loadDecoder(
  plan: DecoderPlan,
  files: ModelFiles,
  options?: LoadOptions,
): Promise<{ id: string; dtype: WeightType; decoder: Llama; chat: MarkedChat }> {
  const { name, config, modelPath } = plan;
  const namesOf = (path: string): string[] => [checkpointName(path, modelPath)];
  const dtype = options?.dtype ?? defaultDtype();
  const load = planLoading({ name, create: () => new Llama(config, modelPath), namesOf }, files, { ...options, dtype });
  const chatFiles = await readChatFiles(files, plan);
  const chat = await createChat(chatFiles, plan);
  plan.check?.(chat);
  const { network: decoder, samples } = await load();
  try {
    const id = await identityOf({ config, samples, hashes: await weightHashes(files), chat: chatFiles });
    return { id, dtype, decoder, chat };
  } catch (error) {
    decoder.dispose();
    throw error;
  }
}

/**
 * Loads a chat model of the Llama family onto the active backend, frozen. One that is not supported, or is too large,
 * is refused before any weight is fetched.
 */
export async function loadLanguageModel(files: ModelFiles, options?: LoadOptions): Promise<LanguageModel<Llama>> {
  const config = parseLlamaConfig(await readJson(files, 'config.json'));
  const { id, dtype, decoder, chat } = await loadDecoder({ name: config.model_type, config }, files, options);
  return new LoadedModel(id, files.location, dtype, decoder, chat);
}
