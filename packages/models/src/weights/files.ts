import { VtgError } from '@vtg/metrics';
import { z } from 'zod';
import type { ModelFiles } from '../hub/model-files.js';
import { readJson } from '../hub/read.js';

const [WEIGHTS, INDEX] = ['model.safetensors', 'model.safetensors.index.json'];
const index = z.object({ weight_map: z.record(z.string(), z.string().regex(/^\w[\w.-]*\.safetensors$/)) });

/** Whether a model has weights that can be read here. */
export const hasWeights = async (files: ModelFiles): Promise<boolean> => (await files.has(WEIGHTS)) || files.has(INDEX);

/** The safetensors files of a model: the one file, or else the shards that its index names. */
export async function weightFiles(files: ModelFiles): Promise<string[]> {
  if (await files.has(WEIGHTS)) return [WEIGHTS];
  if (!(await files.has(INDEX)))
    throw new VtgError('UNSUPPORTED', `it has no ${WEIGHTS}. Weights in PyTorch's .bin files are not read.`);
  const { data } = index.safeParse(await readJson(files, INDEX));
  if (!data) throw new VtgError('MODEL_UNAVAILABLE', `${INDEX}: its weight_map must name safetensors files beside it.`);
  return [...new Set(Object.values(data.weight_map))].sort();
}

/** The SHA-256 of each of those files. */
export const weightHashes = async (files: ModelFiles): Promise<string[]> =>
  Promise.all((await weightFiles(files)).map((path) => files.sha256(path)));
