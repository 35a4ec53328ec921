import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { TextEncoder } from '@vtg/core';
import { openText } from '@vtg/core/node';
import { openLanguageModel } from './language-model.js';
import { isModelFolder, isModelName } from './model-folder.js';
import { openTextModel, type TextModel } from './text-model.js';

export interface TextFlags {
  cache?: string;
  threads?: number;
}

/** What `--text` means from any folder: an absolute path, or a model's name. A mistyped path is not taken for a name. */
export function locateText(text: string): string {
  if (existsSync(text)) return resolve(text);
  if (isModelName(text) && !existsSync(dirname(text))) return text;
  const hint = /^[\w-]+$/.test(text) ? " A model's name has the form owner/model." : '';
  throw new Error(`${text}: no such file or folder.${hint}`);
}

/** `--reasoner` for a model that takes a language model, and `--text` for any other. */
export function textFlag(
  { text, reasoner }: { text?: string; reasoner?: string },
  isLanguageModel: boolean,
): string | undefined {
  if (isLanguageModel && text !== undefined)
    throw new Error('A language model reads the queries itself: give --reasoner, and no --text.');
  if (!isLanguageModel && reasoner !== undefined)
    throw new Error('This model has no language model as its reasoner, so it takes no --reasoner.');
  return text ?? reasoner;
}

export type TextSource = TextEncoder & Partial<Pick<TextModel, 'unload'> & Disposable>;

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
