import * as tf from '@tensorflow/tfjs';
import { type Module, tidy } from '@vtg/core';
import { naming, openSafetensors, type SafetensorsFile, writeRows } from '@vtg/core/internal';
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

/** A matrix is read in parts of up to this many values. */
const PART_VALUES = 2 ** 20;

/** Some of a flattened weight of `size` values, from `first` on. */
export interface WeightPart {
  readonly values: Float32Array;
  readonly first: number;
  readonly size: number;
}

/**
 * Where the backend can write rows in place, no second copy of a matrix is ever held.
 *
 * @param room - Serves every part in turn. A new buffer for each would keep the garbage collector busy.
 */
async function fill(
  parameter: tf.Variable,
  room: Uint8Array,
  read: (first: number, end: number, into?: Uint8Array) => Promise<Float32Array>,
): Promise<void> {
  const [rows, width] = parameter.shape;
  if (parameter.rank !== 2 || width > PART_VALUES || !tf.getKernel('VtgWriteRows', tf.getBackend())) {
    const values = await read(0, parameter.size);
    return tidy(() => parameter.assign(tf.tensor(values, parameter.shape)));
  }
  const height = Math.floor(PART_VALUES / width);
  for (let row = 0; row < rows; row += height) {
    const values = await read(row * width, Math.min(row + height, rows) * width, room);
    tidy(() => writeRows(parameter, tf.tensor2d(values, [values.length / width, width]), row));
  }
}

export interface FillOptions {
  /** The names that a parameter may have in the files. Default: its own path. */
  readonly namesOf?: (path: string) => readonly string[];
  /** Sees each weight as it passes, part after part. */
  readonly onValues?: (path: string, part: WeightPart) => void;
  readonly signal?: AbortSignal;
}

/** Makes a network, and fills it one weight at a time, so that the host never holds all of them. */
export async function loadWeights<Network extends Module>(
  create: () => Network,
  files: ModelFiles,
  { namesOf = (path) => [path], onValues, signal }: FillOptions = {},
): Promise<Network> {
  const paths = await weightFiles(files);
  await files.download(paths, signal);
  const shards = await Promise.all(
    paths.map((path) => naming(path, () => openSafetensors(files, path), 'MODEL_UNAVAILABLE')),
  );
  const shardOf = new Map(shards.flatMap((shard) => shard.names.map((name) => [name, shard] as const)));
  const room = new Uint8Array(4 * PART_VALUES);
  const network = create();
  try {
    for (const [path, parameter] of Object.entries(network.parameters())) {
      signal?.throwIfAborted();
      const name = namesOf(path).find((one) => shardOf.has(one));
      if (name === undefined)
        throw new VtgError('MODEL_UNAVAILABLE', `the weight ${namesOf(path)[0]} is not in ${paths.join(' or ')}.`);
      const shard = shardOf.get(name) as SafetensorsFile;
      const shape = shard.shapeOf(name);
      if (!shape || !tf.util.arraysEqual([...shape], parameter.shape)) {
        const found = shape ? `is [${shape.join(', ')}]` : 'holds none';
        throw new VtgError(
          'MODEL_UNAVAILABLE',
          `the weight ${name} must hold [${parameter.shape.join(', ')}] floats, but ${found}.`,
        );
      }
      await fill(parameter, room, async (first, end, into) => {
        const values = await shard.readPart(name, first, end, into);
        onValues?.(path, { values, first, size: parameter.size });
        return values;
      });
    }
    return network;
  } catch (error) {
    network.dispose();
    throw error;
  }
}
