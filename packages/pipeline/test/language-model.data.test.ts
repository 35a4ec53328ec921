import { readFileSync } from 'node:fs';
import * as tf from '@tensorflow/tfjs';
import { decodeSafetensors } from '@vtg/core';
import { useFastBackend } from '@vtg/kernels';
import { openLanguageModel } from '@vtg/pipeline/node';
import { expect, test } from 'vitest';
import { folderWith } from '../../../test/scratch.js';
import { greedy } from '../../models/test/tiny-decoders.js';

test("SmolLM2 gives Transformers' tokens, logits and greedy text", { timeout: 600_000 }, async () => {
  await useFastBackend();
  const { arrays, metadata } = decodeSafetensors(
    readFileSync(new URL('../../models/test/fixtures/smollm2.safetensors', import.meta.url)),
  );
  using model = await openLanguageModel('HuggingFaceTB/SmolLM2-135M-Instruct', { dtype: 'f32' });
  const { decoder, chat } = model;
  const [system, user] = JSON.parse(metadata.messages).map(({ content }) => content);
  const { before, after } = chat.frame(system);
  const tokens = [...before, ...chat.encode(user), ...after];
  expect(tokens).toEqual([...arrays.tokens.values]);
  expect(chat.encode('<|im_end|><repo_name>').every(chat.isPlain)).toBe(true);

  const logits = await decoder.logits(decoder.forward({ inputIds: tokens }).lastHiddenState).data();
  // The fixture holds every 64th logit of each position.
  const worst = arrays.logits.values.reduce((most, logit, at) => Math.max(most, Math.abs(logit - logits[64 * at])), 0);
  expect(worst).toBeLessThan(1e-3);
  expect(chat.decode(await greedy(decoder, tokens, 16))).toBe(metadata.text);
});

test("at the default type, SmolLM2's predictions are close to f32's", { timeout: 600_000 }, async () => {
  await useFastBackend();
  const cache = folderWith();
  async function logProbabilities(dtype) {
    using model = await openLanguageModel('HuggingFaceTB/SmolLM2-135M-Instruct', { dtype, cache });
    const inputIds = model.chat.encode(
      'A man walks into the kitchen, opens the fridge, and pours himself a glass of milk.',
    );
    return tf.logSoftmax(model.decoder.logits(model.decoder.forward({ inputIds }).lastHiddenState));
  }
  const [exact, rounded] = [await logProbabilities('f32'), await logProbabilities(undefined)];
  const divergence = tf.mean(tf.sum(tf.mul(tf.exp(exact), tf.sub(exact, rounded)), 1));
  expect(await divergence.array()).toBeLessThan(0.02);
});
