import * as tf from '@tensorflow/tfjs';
import { type Module, naming, openSafetensors, tidy } from '@vtg/core';
import { VtgError } from '@vtg/metrics';
import { z } from 'zod';
import type { ModelFiles } from './hub/model-files.js';
import { readJson } from './hub/read.js';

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

export interface FillOptions {
  /** The names that a parameter may have in the files. Default: its own path. */
  readonly namesOf?: (path: string) => readonly string[];
  /** Sees each weight as it passes. */
  readonly onWeight?: (path: string, values: Float32Array) => void;
  readonly signal?: AbortSignal;
}

/** Makes a network, and fills it one weight at a time, so that the host never holds all of them. */
export async function loadWeights<Network extends Module>(
  create: () => Network,
  files: ModelFiles,
  { namesOf = (path) => [path], onWeight, signal }: FillOptions = {},
): Promise<Network> {
  const paths = await weightFiles(files);
  await files.download(paths, signal);
  const shards = await Promise.all(
    paths.map((path) => naming(path, () => openSafetensors(files, path), 'MODEL_UNAVAILABLE')),
  );
  const shardOf = new Map(shards.flatMap((shard) => shard.names.map((name) => [name, shard] as const)));
  const network = create();
  try {
    for (const [path, parameter] of Object.entries(network.parameters())) {
      signal?.throwIfAborted();
      const name = namesOf(path).find((one) => shardOf.has(one));
      if (name === undefined)
        throw new VtgError('MODEL_UNAVAILABLE', `the weight ${namesOf(path)[0]} is not in ${paths.join(' or ')}.`);
      const array = await shardOf.get(name)?.read(name);
      if (!array || !tf.util.arraysEqual([...array.shape], parameter.shape)) {
        const found = array ? `is [${array.shape.join(', ')}]` : 'holds none';
        throw new VtgError(
          'MODEL_UNAVAILABLE',
          `the weight ${name} must hold [${parameter.shape.join(', ')}] floats, but ${found}.`,
        );
      }
      onWeight?.(path, array.values);
      tidy(() => parameter.assign(tf.tensor(array.values, parameter.shape)));
    }
    return network;
  } catch (error) {
    network.dispose();
    throw error;
  }
}
