import type { TextEncoder } from '@vtg/core';
import { openText } from '@vtg/core/node';
import { VtgError } from '@vtg/metrics';
import { isModelName, type PretrainedEncoder } from '@vtg/models';
import type { OpenTextModelOptions } from '../options.js';
import { openLanguageModel } from './language-model.js';
import { isModelFolder } from './open.js';
import { openTextModel } from './text-model.js';

export { locateText } from './open.js';

export type TextFlags = OpenTextModelOptions;

/** `--reasoner` for a model that takes a language model, and `--text` for any other. */
export function textFlag(
  { text, reasoner }: { text?: string; reasoner?: string },
  isLanguageModel: boolean,
): string | undefined {
  if (isLanguageModel && text !== undefined)
    throw new VtgError(
      'INVALID_ARGUMENT',
      'A language model reads the queries itself: give --reasoner, and no --text.',
    );
  if (!isLanguageModel && reasoner !== undefined)
    throw new VtgError(
      'INVALID_ARGUMENT',
      'This model has no language model as its reasoner, so it takes no --reasoner.',
    );
  return text ?? reasoner;
}

export type TextSource = TextEncoder & Partial<Pick<PretrainedEncoder, 'unload'> & Disposable>;

/** Opens a language model, a text model, a GloVe file or token features at a place that {@link locateText} gave. */
export function openTextSource(
  location: string,
  array: string | undefined,
  flags: TextFlags,
  isLanguageModel: boolean,
): Promise<TextSource> {
  if (isLanguageModel) return openLanguageModel(location, flags);
  return isModelName(location) || isModelFolder(location)
    ? openTextModel(location, flags)
    : openText(location, { array });
}

/** For `using`: frees a source that holds tensors. */
export const holding = (source?: TextSource): Disposable => ({ [Symbol.dispose]: () => source?.[Symbol.dispose]?.() });
