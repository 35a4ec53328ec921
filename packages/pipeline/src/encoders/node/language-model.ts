import type { LanguageModel } from '@vtg/core';
import { naming } from '@vtg/core/internal';
import { isVtgError } from '@vtg/metrics';
import {
  type Llama,
  type LoadOptions,
  loadLanguageModel,
  loadVideoLanguageModel,
  type ModelFiles,
  type ModelFilesOptions,
} from '@vtg/models';
import { checkDtype, isVideoLanguageModel } from '@vtg/models/internal';
import { openModelFiles } from '@vtg/models/node';
import { warnOnConsole } from '../../report/printable.js';

/** Names the model in any error of some work on its files. */
export function namingModel<T>(model: string, work: Promise<T>, signal?: AbortSignal): Promise<T> {
  return work.catch((error: Error) => {
    signal?.throwIfAborted();
    // The hub's messages name the model already.
    if (isVtgError(error) && error.message.includes(`${model.split('@')[0]} `)) throw error;
    return naming(model, () => Promise.reject(error), 'MODEL_UNAVAILABLE');
  });
}

/** Reads a model's files, and names the model in any error. */
export async function fromModelFiles<T>(
  model: string,
  options: ModelFilesOptions & LoadOptions,
  read: (files: ModelFiles) => Promise<T>,
): Promise<T> {
  checkDtype(options.dtype);
  const files = await openModelFiles(model, { ...options, onWarning: options.onWarning ?? warnOnConsole });
  return namingModel(model, read(files), options.signal);
}

/** Whether a language model reads visual tokens. No weight is fetched. */
export const readsVideo = (model: string, options: ModelFilesOptions): Promise<boolean> =>
  fromModelFiles(model, options, isVideoLanguageModel);

/**
 * Opens a language model on the active backend, for F2G's reasoner: one of the Llama family, or that of SmolVLM2 or
 * Qwen3-VL. The last two have a `towerId`, and read the visual tokens that `extractFeatures` makes with `reasoner`.
 *
 * @param model - A folder, or a name on the Hugging Face hub with an optional `@revision`, which is downloaded once.
 */
export function openLanguageModel(
  model: string,
  options: ModelFilesOptions & LoadOptions = {},
): Promise<LanguageModel<Llama>> {
  return fromModelFiles(model, options, async (files) =>
    ((await isVideoLanguageModel(files)) ? loadVideoLanguageModel : loadLanguageModel)(files, options),
  );
}
