import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type Graph, parseLayout } from '../layout.js';
import { POOLING_FILE } from '../pooling.js';
import { PREPROCESSOR_FILE } from '../preprocessing.js';
import { importTransformers } from '../transformers.js';
import { fetchFile, hubAddress } from './hub.js';
import { createWhole } from './whole-folder.js';

/** Downloads an ONNX model from the hub, or from `HF_ENDPOINT`, into `folder`. That appears whole or not at all. */
export async function download(name: string, folder: string): Promise<void> {
  const { env } = await importTransformers();
  const address = hubAddress(env.remoteHost);
  try {
    if (!env.allowRemoteModels) throw new Error("transformers.js's env.allowRemoteModels is false");
    await createWhole(folder, async (files) => {
      const need = async (file: string): Promise<void> => {
        if (!(await fetchFile(name, file, files, address))) throw new Error(`there is no ${file}`);
      };
      await need('config.json');
      const { isClip, filesOf } = parseLayout(JSON.parse(await readFile(join(files, 'config.json'), 'utf8')));
      await need('tokenizer.json');
      await need('tokenizer_config.json');
      // Many sentence models lack a pooling file.
      await (isClip ? need(PREPROCESSOR_FILE) : fetchFile(name, POOLING_FILE, files, address));
      const graphs: Graph[] = isClip ? ['text_model', 'vision_model'] : ['model'];
      for (const file of graphs.flatMap(filesOf)) await need(`onnx/${file}`);
    });
  } catch (cause) {
    throw new Error(
      `${name}: no such file or folder, and no ONNX model of that name could be had from ${address} (${(cause as Error).message}).`,
      { cause },
    );
  }
}
