import * as tf from '@tensorflow/tfjs';
import { type FileSource, naming, openSafetensors } from '@vtg/core';
import { z } from 'zod';
import { type DecoderConfig, parseDecoderConfig, weightShapes } from './config.js';

/** The 4 GB tensor heap holds this many float32 weights, with room left to train an adapter on short prompts. */
export const MOST_PARAMETERS = 650e6;

/** A model is told from others by this many values of each weight. */
const SAMPLED_VALUES = 256;

const INDEX = 'model.safetensors.index.json';
const index = z.object({ weight_map: z.record(z.string(), z.string().regex(/^\w[\w.-]*\.safetensors$/)) });

export const hasFile = (source: FileSource, file: string): Promise<boolean> =>
  source.size(file).then(
    () => true,
    () => false,
  );

export const readText = (source: FileSource, file: string): Promise<string> =>
  naming(file, async () => new TextDecoder().decode(await source.read(file)));

export async function readJson(source: FileSource, file: string): Promise<object> {
  const text = await readText(source, file);
  return naming(file, async () => Object(JSON.parse(text)));
}

/** Reads `config.json`, and refuses a model that is not supported or that the active backend cannot hold. */
export async function readDecoderConfig(source: FileSource): Promise<DecoderConfig> {
  const config = parseDecoderConfig(await readJson(source, 'config.json'));
  const sizes = [...weightShapes(config).values()].map(tf.util.sizeFromShape);
  const total = sizes.reduce((sum, size) => sum + size);
  const millions = (count: number): string => `${Math.round(count / 1e6).toLocaleString('en')} million`;
  const { device } = tf.backend() as { device?: { limits: { maxStorageBufferBindingSize: number } } };
  if (!device && total > MOST_PARAMETERS) {
    throw new RangeError(
      `the model has ${millions(total)} parameters, and the limit of the 4 GB tensor heap is ${millions(MOST_PARAMETERS)}.`,
    );
  }
  const [largest, most] = [Math.max(...sizes), (device?.limits.maxStorageBufferBindingSize ?? Infinity) / 4];
  if (largest > most)
    throw new RangeError(
      `the model has a weight of ${millions(largest)} values, and this GPU's limit is ${millions(most)}.`,
    );
  return config;
}

/** The safetensors files of a model: the shards that its index names, or else the one file. */
export async function weightFiles(source: FileSource): Promise<string[]> {
  if (!(await hasFile(source, INDEX))) return ['model.safetensors'];
  const { data } = index.safeParse(await readJson(source, INDEX));
  if (!data) throw new Error(`${INDEX}: its weight_map must name safetensors files beside it.`);
  return [...new Set(Object.values(data.weight_map))].sort();
}

/** Reads one weight at a time, so that the host never holds the whole model. Also gives a sample of each. */
export async function readWeights(
  source: FileSource,
  config: DecoderConfig,
): Promise<{ weights: Map<string, tf.Tensor>; samples: Float32Array[] }> {
  const files = await weightFiles(source);
  const shards = await Promise.all(files.map((file) => naming(file, () => openSafetensors(source, file))));
  const wanted = [...weightShapes(config)].map(([name, shape]) => {
    const shard = shards.find(({ names }) => names.includes(name));
    if (!shard) throw new Error(`the weight ${name} is not in ${files.join(' or ')}.`);
    return { name, shape, shard };
  });
  const weights = new Map<string, tf.Tensor>();
  const samples: Float32Array[] = [];
  try {
    for (const { name, shape, shard } of wanted) {
      const array = await shard.read(name);
      if (!array || !tf.util.arraysEqual([...array.shape], shape)) {
        throw new Error(
          `the weight ${name} must hold [${shape.join(', ')}] floats, but ${array ? `is [${array.shape.join(', ')}]` : 'holds none'}.`,
        );
      }
      weights.set(name, tf.tensor(array.values, shape));
      const stride = Math.ceil(array.values.length / SAMPLED_VALUES);
      samples.push(
        new Float32Array(Math.floor(array.values.length / stride)).map((_, at) => array.values[at * stride]),
      );
    }
    return { weights, samples };
  } catch (error) {
    tf.dispose([...weights.values()]);
    throw error;
  }
}
