import { createHash } from 'node:crypto';
import { createReadStream, existsSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { availableParallelism, homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { z } from 'zod';
import { POOLING_FILE, parsePooling } from '../pooling.js';
import type { Pretrained } from '../pretrained.js';
import { TextNetwork } from '../text-network.js';
import { download } from './download.js';

const WEIGHTS = 'model.onnx';

export interface OpenTextModelOptions {
  /** Where downloaded models and vectors are kept. Default: `VTG_CACHE`, or else `vtg` in the user's cache folder. */
  readonly cache?: string;
  /** Default: one a core, up to 8. */
  readonly threads?: number;
}

/** Whether text has the form `owner/model`, and does not end as a file of vectors does. */
export function isModelName(text: string): boolean {
  return (
    /^\w[\w.-]*\/\w[\w.-]*$/.test(text) &&
    !/\.(txt|vec|tsv|csv|bin|gz|zip|jsonl?|np[yz]|h5|hdf5|onnx|safetensors)$/i.test(text)
  );
}

/** Whether a folder is meant as a model, even if it lacks some of a model's files. */
export function isModelFolder(path: string): boolean {
  const has = (name: string): boolean => existsSync(join(path, name));
  return has('config.json') && ['tokenizer.json', 'onnx', WEIGHTS, 'model.safetensors', 'pytorch_model.bin'].some(has);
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

async function readJson(folder: string, name: string): Promise<unknown> {
  if (!existsSync(join(folder, name))) throw new Error(`a model needs a ${name}, and there is none.`);
  try {
    return JSON.parse(await readFile(join(folder, name), 'utf8'));
  } catch (cause) {
    throw new Error(`${name} cannot be read: ${(cause as Error).message}.`, { cause });
  }
}

const names = z.object({ _name_or_path: z.string().catch(''), model_type: z.string().catch('model') });

async function describe(folder: string, threads: number): Promise<Pretrained> {
  const subfolder = ['onnx', ''].find((name) => existsSync(join(folder, name, WEIGHTS)));
  if (subfolder === undefined)
    throw new Error(`it has no onnx/${WEIGHTS}. The model must be exported to ONNX, in float32.`);
  const config = names.parse(Object(await readJson(folder, 'config.json')));
  await readJson(folder, 'tokenizer_config.json');
  const pooling = existsSync(join(folder, POOLING_FILE)) ? parsePooling(await readJson(folder, POOLING_FILE)) : 'mean';

  const hash = createHash('sha256').update(JSON.stringify([pooling, await readJson(folder, 'tokenizer.json')]));
  // Large models keep their weights beside the graph, in model.onnx_data and so on.
  for (const name of (await readdir(join(folder, subfolder))).filter((file) => file.startsWith(WEIGHTS)).sort()) {
    for await (const chunk of createReadStream(join(folder, subfolder, name), { highWaterMark: 2 ** 20 }))
      hash.update(chunk);
  }
  const digest = hash.digest('hex');
  const name = config._name_or_path.split(/[/\\]/).findLast((part) => /\w/.test(part)) ?? config.model_type;
  return {
    id: `${name}@${digest.slice(0, 12)}`,
    digest,
    load: () => TextNetwork.load({ location: folder, subfolder, pooling, threads }),
  };
}

/** Finds a model by its folder, or by its name on the Hugging Face hub. A name is downloaded once. */
export async function findModel(model: string, options: OpenTextModelOptions): Promise<Pretrained> {
  const { threads = Math.min(availableParallelism(), 8) } = options;
  const folder = modelFolder(model, 'models', options);
  const explain = (cause: Error): never => {
    throw new Error(`${folder}: ${cause.message}`, { cause });
  };
  if (!existsSync(folder)) await download(model, folder);
  const found = await describe(folder, threads).catch(explain);
  return { ...found, load: () => found.load().catch(explain) };
}
