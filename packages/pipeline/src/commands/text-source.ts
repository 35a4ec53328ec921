import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { TextEncoder } from '@vtg/core';
import { openText } from '@vtg/core/node';
import { isModelFolder, isModelName } from '../encoders/node/model-folder.js';
import { openTextModel, type TextModel } from '../encoders/node/text-model.js';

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

/** Opens a model, a GloVe file or token features at a place that {@link locateText} gave. */
export function openTextSource(
  location: string,
  array: string | undefined,
  flags: TextFlags,
): Promise<TextEncoder & Partial<Pick<TextModel, 'unload'>>> {
  return isModelName(location) || isModelFolder(location)
    ? openTextModel(location, flags)
    : openText(location, { array });
}
