import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { WeightType } from '@vtg/core';
import { VtgError } from '@vtg/metrics';
import { isModelName, type ModelFiles, type PretrainedEncoder, type PretrainedTranscriber } from '@vtg/models';
import { checkDtype } from '@vtg/models/internal';
import { openModelFiles } from '@vtg/models/node';
import { onnxAdapter } from '../../onnx/adapter.js';
import { nodeHost } from '../../onnx/node.js';
import { warnOnConsole } from '../../report/printable.js';
import { DEFAULT_CLIP, DEFAULT_SPEECH, DEFAULT_TEXT, MULTILINGUAL_TEXT } from '../defaults.js';
import { encoderOf } from '../encoder-of.js';
import type { OpenTextModelOptions, RuntimeOptions } from '../options.js';
import { transcriberOf } from '../transcriber-of.js';

/** Whether a folder is meant as a model, even if it lacks some of a model's files. */
export function isModelFolder(path: string): boolean {
  const has = (name: string): boolean => existsSync(join(path, name));
  return (
    has('config.json') && ['tokenizer.json', 'onnx', 'model.onnx', 'model.safetensors', 'pytorch_model.bin'].some(has)
  );
}

/** What `--text` means from any folder: an absolute path, or a model's name. A mistyped path is not taken for a name. */
export function locateText(text: string): string {
  if (existsSync(text)) return resolve(text);
  if (isModelName(text) && (text.includes('@') || !existsSync(dirname(text)))) return text;
  const formHint = /^[\w-]+$/.test(text) ? " A model's name has the form owner/model." : '';
  const hint = isModelName(text) ? ` For the model on the hub, write ${text}@main.` : formHint;
  throw new VtgError('NOT_FOUND', `${text}: no such file or folder.${hint}`);
}

/** A folder such as `google` makes `google/model` a path. It must not hide a default, which the user never typed. */
function unhidden(model: string): string {
  const isDefault = [DEFAULT_CLIP, DEFAULT_SPEECH, DEFAULT_TEXT, MULTILINGUAL_TEXT].includes(model);
  return isDefault && existsSync(dirname(model)) && !existsSync(model) ? `${model}@main` : model;
}

const filesOf = (
  model: string,
  { cache, hub, onDownload, onWarning = warnOnConsole }: RuntimeOptions,
): Promise<ModelFiles> => openModelFiles(unhidden(model), { onDownload, onWarning, cache, hub });

/** Opens an encoder by its name on the Hugging Face hub, or by its folder. */
export async function openPretrained(
  model: string,
  options: OpenTextModelOptions,
  storedDtype?: WeightType,
): Promise<PretrainedEncoder> {
  checkDtype(options.dtype);
  return encoderOf(await filesOf(model, options), onnxAdapter(nodeHost(options.threads)), options, storedDtype);
}

/** The same for a speech model. */
export const openSpeechModel = async (model: string, options: RuntimeOptions): Promise<PretrainedTranscriber> =>
  transcriberOf(await filesOf(model, options), options);
