import type { LanguageModel } from '@vtg/core';
import { naming } from '@vtg/core/internal';
import { isVtgError } from '@vtg/metrics';
import { type Llama, type LoadOptions, loadLanguageModel, type ModelFilesOptions } from '@vtg/models';
import { checkDtype } from '@vtg/models/internal';
import { openModelFiles } from '@vtg/models/node';
import { warnOnConsole } from '../../report/printable.js';

/**
 * Opens a language model of the Llama family on the active backend, for F2G's reasoner.
 *
 * @param model - A folder, or a name on the Hugging Face hub with an optional `@revision`, which is downloaded once.
 */
export async function openLanguageModel(
  model: string,
  options: ModelFilesOptions & LoadOptions = {},
): Promise<LanguageModel<Llama>> {
  checkDtype(options.dtype);
  const files = await openModelFiles(model, { ...options, onWarning: options.onWarning ?? warnOnConsole });
  return loadLanguageModel(files, options).catch((error: Error) => {
    options.signal?.throwIfAborted();
    // The hub's messages name the model already.
    if (isVtgError(error) && error.message.includes(`${model.split('@')[0]} `)) throw error;
    return naming(model, () => Promise.reject(error), 'MODEL_UNAVAILABLE');
  });
}
