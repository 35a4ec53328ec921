import { join } from 'node:path';
import { POOLING_FILE } from '../pooling.js';
import { importTransformers } from '../transformers.js';
import { fetchFile } from './hub.js';
import { createWhole } from './whole-folder.js';

/** Downloads an ONNX model from the hub, or from `HF_ENDPOINT`, into `folder`. That appears whole or not at all. */
export async function download(name: string, folder: string): Promise<void> {
  const { env, AutoModel, AutoTokenizer } = await importTransformers();
  const usualHost = env.remoteHost;
  env.remoteHost = (process.env.HF_ENDPOINT || usualHost).replace(/\/*$/, '/');
  try {
    await createWhole(folder, async (scratch) => {
      const model = await AutoModel.from_pretrained(name, { cache_dir: scratch, dtype: 'fp32' });
      await model.dispose();
      await AutoTokenizer.from_pretrained(name, { cache_dir: scratch });
      // transformers.js does not read this file, which many models lack.
      await fetchFile(name, POOLING_FILE, join(scratch, name), env.remoteHost);
      return join(scratch, name);
    });
  } catch (cause) {
    throw new Error(
      `${name}: no such file or folder, and no ONNX model of that name could be had from ${env.remoteHost} (${(cause as Error).message}).`,
      { cause },
    );
  } finally {
    env.remoteHost = usualHost;
  }
}
