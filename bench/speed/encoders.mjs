import { Tokenizer } from '@huggingface/tokenizers';
import * as tf from '@tensorflow/tfjs';
import { meanPool } from '@vtg/core';
import { BertModel, SiglipTextModel, SiglipVisionModel } from '@vtg/models';
import { readJson } from '@vtg/models/internal';
import { openModelFiles } from '@vtg/models/node';
import { LECTURE, pieces, QUERIES, samplePictures } from './real-inputs.mjs';

/**
 * A row that times `encode` on the first of `batches`, and reads its `[B, D]` vectors back. The check is their sums of
 * squares: of all values, of the first and of the last. The outputs are the vectors of every batch.
 */
export async function encoding(shared, batches, encode) {
  async function run() {
    const result = tf.tidy(() => encode(batches[0]));
    return result.data().finally(() => result.dispose());
  }
  const values = await run();
  const sum = (numbers) => numbers.reduce((total, value) => total + value * value, 0);
  return {
    shared,
    run,
    check: [sum(values), sum(values.subarray(0, 64)), sum(values.subarray(-64))],
    outputs: () => batches.flatMap((batch) => tf.tidy(() => encode(batch).arraySync())),
  };
}

async function tokenize(files, texts) {
  const tokenizer = new Tokenizer(
    await readJson(files, 'tokenizer.json'),
    await readJson(files, 'tokenizer_config.json'),
  );
  return texts.map((text) => tokenizer.encode(text).ids);
}

const padded = (ids, length, pad) => Array.from({ length }, (_, at) => ids[at] ?? pad);

/** The multiplications and additions in the matrix products of one frame. */
function operationsOf({ hidden_size: D, intermediate_size: F, num_hidden_layers: L, image_size, patch_size: P }) {
  const T = Math.floor(image_size / P) ** 2;
  const patches = T * 3 * P * P * D;
  const layer = T * (4 * D * D + 2 * D * F) + 2 * T * T * D;
  const head = T * 2 * D * D + 2 * T * D + 2 * D * D + 2 * D * F;
  return 2 * (patches + L * layer + head);
}

export async function siglipFrames({ model, dtype, pictures, batch }) {
  const tower = await SiglipVisionModel.load(await openModelFiles(model), { dtype });
  const pixels = samplePictures(pictures, tower.config.image_size);
  const encode = (pixelValues) => tower.forward({ pixelValues }).poolerOutput;
  const row = await encoding({ pixels }, tf.split(pixels, pictures / batch), encode);
  return { ...row, operations: batch * operationsOf(tower.config) };
}

export async function siglipQuery({ model, dtype }) {
  const files = await openModelFiles(model);
  const tower = await SiglipTextModel.load(files, { dtype });
  const queries = (await tokenize(files, QUERIES)).map((ids) => padded(ids, tower.config.max_position_embeddings, 1));
  return encoding({ tokens: tf.tensor(queries) }, queries, (ids) => tower.forward({ inputIds: [ids] }).poolerOutput);
}

/** Texts as long as subtitles' cues, 12 to 19 tokens, in one padded batch on both sides. */
export async function bertBatch({ model, dtype, texts }) {
  const files = await openModelFiles(model);
  const bert = await BertModel.load(files, { dtype });
  const [[start, ...words]] = await tokenize(files, [LECTURE]);
  const end = words.pop();
  const lengths = Array.from({ length: texts }, (_, at) => 10 + (at % 8));
  const cues = pieces(words, lengths).map((ids) => [start, ...ids, end]);
  return encoding({ tokens: tf.tensor(cues.map((ids) => padded(ids, 19, 0))) }, [cues], (inputIds) => {
    const { lastHiddenState: values, attentionMask: mask } = bert.forward({ inputIds });
    return meanPool({ values, mask });
  });
}
