import * as tf from '@tensorflow/tfjs';
import { meanPool, Rng } from '@vtg/core';
import { BertModel, SiglipTextModel, SiglipVisionModel } from '@vtg/models';
import { openModelFiles } from '@vtg/models/node';

/** A row that reads `[B, D]` vectors back, and checks sums of squares: of all values, of the first and of the last. */
async function timing(shared, vectors) {
  async function run() {
    const result = tf.tidy(vectors);
    return result.data().finally(() => result.dispose());
  }
  const values = await run();
  const sum = (numbers) => numbers.reduce((total, value) => total + value * value, 0);
  return { shared, run, check: [sum(values), sum(values.subarray(0, 64)), sum(values.subarray(-64))] };
}

const tokens = (rng, length) => Array.from({ length }, () => Math.floor(rng.uniform(1000, 20_000)));

export async function siglipFrames({ model, frames }) {
  const tower = await SiglipVisionModel.load(await openModelFiles(model));
  const pixelValues = tf.randomUniform([frames, 3, 224, 224], -1, 1, 'float32', 1);
  return timing({ pixels: pixelValues }, () => tower.forward({ pixelValues }).poolerOutput);
}

export async function siglipQuery({ model }) {
  const tower = await SiglipTextModel.load(await openModelFiles(model));
  const inputIds = [[...tokens(new Rng(1), 8), ...new Array(56).fill(1)]];
  return timing({ tokens: tf.tensor(inputIds) }, () => tower.forward({ inputIds }).poolerOutput);
}

/** Texts as long as subtitles' cues, 12 to 19 tokens, in one padded batch on both sides. */
export async function bertBatch({ model, texts }) {
  const bert = await BertModel.load(await openModelFiles(model));
  const rng = new Rng(1);
  const inputIds = Array.from({ length: texts }, (_, at) => tokens(rng, 12 + (at % 8)));
  const padded = inputIds.map((ids) => Array.from({ length: 19 }, (_, at) => ids[at] ?? 0));
  return timing({ tokens: tf.tensor(padded) }, () => {
    const { lastHiddenState: values, attentionMask: mask } = bert.forward({ inputIds });
    return meanPool({ values, mask });
  });
}
