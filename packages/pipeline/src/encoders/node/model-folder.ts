import { existsSync } from 'node:fs';
import { availableParallelism, homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { describeModel } from '../describe.js';
import { isModelName } from '../layout.js';
import type { Pretrained } from '../pretrained.js';
import { diskFiles } from './disk-files.js';
import { download } from './download.js';

export { isModelName };

/** Options of {@link openTextModel}. */
export interface OpenTextModelOptions {
  /** Where downloaded models and vectors are kept. Default: `VTG_CACHE`, or else `vtg` in the user's cache folder. */
  readonly cache?: string;
  /** Default: one a core, up to 8. */
  readonly threads?: number;
}

/** Whether a folder is meant as a model, even if it lacks some of a model's files. */
export function isModelFolder(path: string): boolean {
  const has = (name: string): boolean => existsSync(join(path, name));
  return (
    has('config.json') && ['tokenizer.json', 'onnx', 'model.onnx', 'model.safetensors', 'pytorch_model.bin'].some(has)
  );
}

export function cacheFolder({ cache }: OpenTextModelOptions): string {
  const { VTG_CACHE, XDG_CACHE_HOME } = process.env;
  return resolve(cache || VTG_CACHE || join(XDG_CACHE_HOME || join(homedir(), '.cache'), 'vtg'));
}

/** The folder that `model` is, or else the one on a shelf of the cache that a model of that name is downloaded to. */
export function modelFolder(model: string, shelf: string, options: OpenTextModelOptions): string {
  if (existsSync(model)) return resolve(model);
  if (!isModelName(model)) throw new Error(`${model}: no such folder, and a model's name has the form owner/model.`);
  return join(cacheFolder(options), shelf, model);
}

/** Finds a model by its folder, or by its name on the Hugging Face hub. A name is downloaded once. */
export async function findModel(model: string, options: OpenTextModelOptions): Promise<Pretrained> {
  const { threads = Math.min(availableParallelism(), 8) } = options;
  const folder = modelFolder(model, 'models', options);
  if (!existsSync(folder)) await download(model, folder);
  return describeModel(diskFiles(folder, threads));
}
