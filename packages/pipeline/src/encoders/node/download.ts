import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { POOLING_FILE } from '../pooling.js';
import { importTransformers, type Transformers } from '../transformers.js';

/** transformers.js does not read this file, which many models lack. */
async function fetchPooling({ env }: Transformers, name: string, folder: string): Promise<void> {
  // Like transformers.js, this shows the token to no mirror.
  const token = new URL(env.remoteHost).hostname === 'huggingface.co' && process.env.HF_TOKEN;
  const response = await env.fetch(`${env.remoteHost}${name}/resolve/main/${POOLING_FILE}`, {
    headers: token ? { authorization: `Bearer ${token}` } : {},
  });
  if (response.status === 404) return;
  if (!response.ok) throw new Error(`status ${response.status} for ${POOLING_FILE}`);
  await mkdir(dirname(join(folder, POOLING_FILE)), { recursive: true });
  await writeFile(join(folder, POOLING_FILE), await response.text());
}

/** Downloads a model from the hub, or from `HF_ENDPOINT`, into `folder`. That appears whole or not at all. */
export async function download(name: string, folder: string): Promise<void> {
  const library = await importTransformers();
  const { env, AutoModel, AutoTokenizer } = library;
  await mkdir(dirname(folder), { recursive: true });
  const scratch = await mkdtemp(`${folder}.part-`);
  const usualHost = env.remoteHost;
  env.remoteHost = (process.env.HF_ENDPOINT || usualHost).replace(/\/*$/, '/');
  try {
    const model = await AutoModel.from_pretrained(name, { cache_dir: scratch, dtype: 'fp32' });
    await model.dispose();
    await AutoTokenizer.from_pretrained(name, { cache_dir: scratch });
    await fetchPooling(library, name, join(scratch, name));
    await rename(join(scratch, name), folder);
  } catch (cause) {
    // Another process may have been quicker.
    if (existsSync(folder)) return;
    throw new Error(
      `${name}: no such file or folder, and no ONNX model of that name could be had from ${env.remoteHost} (${(cause as Error).message}).`,
      { cause },
    );
  } finally {
    env.remoteHost = usualHost;
    await rm(scratch, { recursive: true, force: true });
  }
}
