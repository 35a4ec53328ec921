import { stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { VtgError } from '@vtg/metrics';
import { thisMachine } from '../../weights/node/this-machine.js';
import type { ModelFiles, ModelFilesOptions } from '../model-files.js';
import { isModelName } from '../name.js';
import { folderFiles } from './folder-files.js';
import { hubFiles } from './hub-files.js';

const isFolder = async (path: string): Promise<boolean | undefined> =>
  (await stat(path).catch(() => undefined))?.isDirectory();

/**
 * Opens the files of a pretrained model. Those on the hub are downloaded when they are first needed, into the cache
 * that Python's `huggingface_hub` uses, and under its environment variables.
 *
 * @param model - A folder, `owner/model`, or `owner/model@revision` with a branch, a tag or a commit. Where a folder
 * `owner` exists, `owner/model` is a path, so that a mistyped one is not sent to the hub.
 */
export async function openModelFiles(model: string, options: ModelFilesOptions = {}): Promise<ModelFiles> {
  options.signal?.throwIfAborted();
  const found = await isFolder(model);
  if (found) return { ...folderFiles(model, options), machine: thisMachine(options) };
  if (found === false) throw new VtgError('MODEL_UNAVAILABLE', `${model} is a file. Give the model's folder.`);
  if (!isModelName(model))
    throw new VtgError('MODEL_UNAVAILABLE', `${model}: no such folder, and a model's name has the form owner/model.`);
  if (!model.includes('@') && (await isFolder(dirname(model))))
    throw new VtgError('MODEL_UNAVAILABLE', `${model}: no such folder. For the model on the hub, write ${model}@main.`);
  return { ...(await hubFiles(model, options)), machine: thisMachine(options) };
}
