import * as tf from '@tensorflow/tfjs';
import { gradients, Rng } from '@vtg/core';
import { Lora, loadLanguageModel } from '@vtg/models';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { expectClose } from '../../../test/close.js';
import { sourceOf } from './memory-files.js';
import { tinyFiles } from './tiny-decoders.js';

const TOKENS = 24;
let [model, lora, inputsEmbeds] = [];

beforeAll(async () => {
  model = await loadLanguageModel(sourceOf(tinyFiles('qwen3')));
  lora = new Lora({ base: model.decoder, targets: (path) => path.endsWith('_proj'), rank: 2, dropout: 0.3, seed: 0 });
  tf.tidy(() => {
    for (const { lora_B } of lora.layers.values()) lora_B.assign(tf.randomNormal(lora_B.shape, 0, 0.1, 'float32', 1));
  });
  inputsEmbeds = model.decoder.embed(Array.from({ length: TOKENS }, (_, at) => at + 3));
});
afterAll(() => {
  for (const part of [inputsEmbeds, lora, model]) part?.dispose();
});

function loss(activationBytes) {
  const ctx = { training: true, rng: new Rng(0), progress: 0 };
  return tf.sum(tf.sin(lora.forward({ inputsEmbeds, activationBytes }, ctx).lastHiddenState));
}

const flat = async (tensors) => (await Promise.all(tensors.map((one) => one.data()))).flatMap((values) => [...values]);

/** The gradients, and the bytes that the tape holds once the forward pass is done. */
async function differentiate(activationBytes) {
  const before = tf.memory().numBytes;
  let held = 0;
  const found = gradients(
    () => {
      const value = tf.tidy(() => loss(activationBytes));
      held = tf.memory().numBytes - before;
      return value;
    },
    { inputsEmbeds, ...lora.parameters() },
  );
  return { held, values: await flat(Object.values(found.gradients)).finally(() => tf.dispose(found)) };
}

test('layers that run again give the same gradients, also under dropout, keep only their input, and leak nothing', async () => {
  const before = tf.memory().numTensors;
  const [kept, again] = [await differentiate(Infinity), await differentiate(0)];
  expect(Math.hypot(...kept.values.slice(0, 1000))).toBeGreaterThan(0);
  expectClose(again.values, kept.values);
  expect(again.held).toBeLessThan(kept.held / 4);
  expect(tf.memory().numTensors).toBe(before);
});

test("tfjs's own gradients pass through them too", async () => {
  const of = (bytes) => tf.variableGrads(() => loss(bytes), Object.values(lora.parameters()));
  const [kept, again] = [of(Infinity), of(0)];
  expectClose(await flat(Object.values(again.grads)), await flat(Object.values(kept.grads)));
  tf.dispose([kept, again]);
});
