import * as tf from '@tensorflow/tfjs';
import { tidy, type WeightType } from '@vtg/core';
import { VtgError } from '@vtg/metrics';
import { BertModel, parseBertConfig } from '../bert.js';
import type { ModelFiles } from '../hub/model-files.js';
import { readJson } from '../hub/read.js';
import { readPreprocessing } from '../image/preprocessing.js';
import { parseSiglipConfig, SiglipTextModel, SiglipVisionModel } from '../siglip.js';
import { unitLength } from '../text/pooling.js';
import { weightFiles, weightHashes } from '../weights/files.js';
import { expectRoomFor } from '../weights/room.js';
import { digestOfJson } from './digest.js';
import type { FrameNetwork, Networks, TextNetwork } from './networks.js';

interface OwnOptions {
  /** The model's `tokenizer.json`. */
  readonly tokenizer: Record<string, unknown>;
  readonly dtype: WeightType;
  /** Awaited before any weight is loaded. */
  readonly prepare?: () => Promise<void>;
}

type Architecture = Omit<Networks, 'name' | 'weights' | 'digest'>;

/** Computes a batch, and gives each of its rows on the host. */
async function rowsOf(compute: () => tf.Tensor): Promise<Float32Array[]> {
  const batch = tidy(compute);
  const values = (await batch.data().finally(() => batch.dispose())) as Float32Array;
  const width = batch.size / batch.shape[0];
  return Array.from({ length: batch.shape[0] }, (_, row) => values.slice(row * width, (row + 1) * width));
}

async function bert(files: ModelFiles, json: unknown, { dtype }: OwnOptions): Promise<Architecture> {
  const { hidden_size: dim, max_position_embeddings: positions } = parseBertConfig(json);
  async function loadText(signal?: AbortSignal): Promise<TextNetwork> {
    const model = await BertModel.load(files, { dtype, signal });
    return {
      async run(inputIds) {
        const rows = await rowsOf(() => model.forward({ inputIds }).lastHiddenState);
        return inputIds.map(({ length: steps }, at) => ({ values: rows[at].slice(0, steps * dim), steps, dim }));
      },
      dispose: () => model.dispose(),
    };
  }
  return { dim, positions, pads: true, loadText };
}

/** The number of the tokenizer's `pad_token`. */
async function readPadToken(files: ModelFiles, { added_tokens }: OwnOptions['tokenizer']): Promise<number> {
  const { pad_token } = await readJson(files, 'tokenizer_config.json');
  const wanted = Object(pad_token).content ?? pad_token;
  const found = [added_tokens].flat().find((token) => Object(token).content === wanted) as { id: number } | undefined;
  if (!found) throw new VtgError('MODEL_UNAVAILABLE', 'its tokenizer has no pad_token.');
  return found.id;
}

async function siglip(files: ModelFiles, json: unknown, { tokenizer, dtype }: OwnOptions): Promise<Architecture> {
  const { text, vision } = parseSiglipConfig(json);
  const { projection_size: dim, max_position_embeddings: positions } = text;
  const size = vision.image_size;
  const preprocessing = await readPreprocessing(files, {
    do_center_crop: false,
    size,
    image_mean: 0.5,
    image_std: 0.5,
  });

  async function loadText(signal?: AbortSignal): Promise<TextNetwork> {
    const pad = await readPadToken(files, tokenizer);
    const tower = await SiglipTextModel.load(files, { dtype, signal });
    return {
      async run(texts) {
        const inputIds = texts.map((ids) => Array.from({ length: positions }, (_, at) => ids[at] ?? pad));
        const rows = await rowsOf(() => tower.head.forward(tower.forward({ inputIds }).lastHiddenState));
        return texts.map(({ length: steps }, at) => {
          // The last position stands for the whole text. It takes the place of the end mark.
          const pooled = rows[at].slice(-dim);
          const values = rows[at].slice(0, steps * dim);
          values.set(pooled, values.length - dim);
          for (let from = 0; from < values.length; from += dim)
            values.set(unitLength(values.subarray(from, from + dim)), from);
          // Each token's values then have a mean square of 1, as a layer's input should.
          return { values: values.map((value) => value * Math.sqrt(dim)), steps, dim, pooled };
        });
      },
      dispose: () => tower.dispose(),
    };
  }
  async function load(signal?: AbortSignal): Promise<FrameNetwork> {
    // Queries follow the frames. Their tower must not be refused only after the download and the indexing.
    const towers = [() => new SiglipVisionModel(vision), () => new SiglipTextModel(text)];
    expectRoomFor(towers, dtype, files.machine?.memory);
    const tower = await SiglipVisionModel.load(files, { dtype, signal });
    const stack = (frames: readonly Float32Array[]): tf.Tensor4D =>
      tf.stack(frames.map((values) => tf.tensor3d(values, [3, size, size]))) as tf.Tensor4D;
    return {
      run: (frames) => rowsOf(() => tower.forward({ pixelValues: stack(frames) }).poolerOutput),
      dispose: () => tower.dispose(),
    };
  }
  return { dim, positions, pads: true, loadText, frames: { preprocessing, fit: 'stretch', step: 2, load } };
}

/** The encoders that run on this package's networks, by `model_type`. */
export const ARCHITECTURES = new Map([
  ['bert', bert],
  ['siglip', siglip],
]);

export async function ownNetworks(files: ModelFiles, type: string, options: OwnOptions): Promise<Networks> {
  const describe = ARCHITECTURES.get(type) as typeof bert;
  const { loadText, frames, ...sizes } = await describe(files, await readJson(files, 'config.json'), options);
  const weights = await weightFiles(files);
  const prepared =
    <T>(load: (signal?: AbortSignal) => Promise<T>) =>
    async (signal?: AbortSignal): Promise<T> => {
      await options.prepare?.();
      return load(signal);
    };
  return {
    ...sizes,
    name: type,
    weights,
    digest: async (preamble) => digestOfJson([preamble, await weightHashes(files)]),
    loadText: prepared(loadText),
    frames: frames && { ...frames, load: prepared(frames.load) },
  };
}
