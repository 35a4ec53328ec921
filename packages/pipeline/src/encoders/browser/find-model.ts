import { describeModel } from '../describe.js';
import { isModelName } from '../layout.js';
import type { Pretrained } from '../pretrained.js';
import { importTransformers } from '../transformers.js';
import { servedFiles } from './served-files.js';

/** The Cache Storage in which models from the hub are kept. */
const CACHE_NAME = 'vtg-models';

export interface FindModelOptions {
  /** The hub, or a mirror, that names are looked up on. Default: transformers.js's `env.remoteHost`. */
  readonly hub?: string;
}

function folderAt(address: string): URL {
  const folder = new URL(address, globalThis.location?.origin);
  folder.pathname = folder.pathname.replace(/\/*$/, '/');
  return folder;
}

/**
 * Finds a model from a page or a worker. It has the ID that Node gives the same files. CLIP's vision tower is not
 * downloaded until it is loaded.
 *
 * @param model - A name on the Hugging Face hub, which is downloaded once; or the URL of a model's folder, absolute or
 * relative to the origin. `models/clip` is a name, and `/models/clip` a folder.
 */
export async function findModel(model: string, options: FindModelOptions = {}): Promise<Pretrained> {
  if (!globalThis.crypto?.subtle)
    throw new Error(`${model}: a model can be identified only in a secure context, such as HTTPS or localhost.`);
  const { env } = await importTransformers();
  const fetch = (url: string): Promise<Response> => env.fetch(url);
  if (!isModelName(model)) return describeModel(servedFiles(model, { folder: folderAt(model), fetch }));

  if (!env.allowRemoteModels)
    throw new Error(`${model} is a name on the hub, and transformers.js's env.allowRemoteModels is false.`);
  const folder = new URL(`${model}/resolve/main/`, folderAt(options.hub ?? env.remoteHost));
  // A browser may deny storage, as in a sandboxed frame.
  const cache = env.useBrowserCache ? await caches.open(CACHE_NAME).catch(() => undefined) : undefined;
  return describeModel(servedFiles(model, { folder, fetch, cache }));
}
