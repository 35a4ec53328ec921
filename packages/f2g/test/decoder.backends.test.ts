import * as tf from '@tensorflow/tfjs';
import { crossEntropy, decodeSafetensors, gradients, tidy } from '@vtg/core';
import { checkModule } from '@vtg/core/testing';
import { LoraAdapter, loadLanguageModel } from '@vtg/f2g';
import { describe, expect, test } from 'vitest';
import { expectClose } from '../../../test/close.js';
import { arraysUnder } from '../../../test/fixture-arrays.js';
import { read } from './inputs.js';
import { ARCHITECTURES, greedy, sourceOf, tinyFiles } from './tiny-models.js';

describe.each(ARCHITECTURES)('a tiny random %s model', (architecture) => {
  const files = tinyFiles(architecture);
  const expected = decodeSafetensors(files['expected.safetensors']).arrays;
  const tokens = [...expected.tokens.values];

  test("gives Transformers' logits, and through its cache the same greedy tokens", async () => {
    using model = await loadLanguageModel(sourceOf(files));
    const { decoder } = model;
    const { hidden } = decoder.forward({ embeddings: decoder.embed(tokens) });
    expectClose(await read(decoder.logits(hidden)), expected.logits.values);
    expectClose(
      (await read(decoder.logits(hidden, [7, 2]))).slice(0, 2),
      [7, 2].map((token) => expected.logits.values[token]),
    );
    expect(await greedy(decoder, tokens, 8)).toEqual([...expected.greedy.values]);
  });

  test("gives PEFT's loss and LoRA gradients", async () => {
    using model = await loadLanguageModel(sourceOf(files));
    const { decoder } = model;
    using adapter = new LoraAdapter({ config: decoder.config, rank: 3, alpha: 5 }).load(
      arraysUnder(expected, 'adapter/'),
    );
    const loss = () =>
      crossEntropy(
        decoder.logits(decoder.forward({ embeddings: decoder.embed(tokens.slice(0, -1)), adapter }).hidden),
        tokens.slice(1),
      );
    const found = gradients(loss, adapter.parameters());
    expectClose(await read(found.value), expected.loss.values);
    for (const [path, { values }] of Object.entries(arraysUnder(expected, 'gradient/'))) {
      const error = (await read(found.gradients[path])).map((value, at) => value - values[at]);
      expect(Math.hypot(...error) / Math.hypot(...values), path).toBeLessThan(1e-4);
    }
  });
});

test('sequences that are packed as branches of a tree give what each gives alone, also after a past', async () => {
  using model = await loadLanguageModel(sourceOf(tinyFiles('qwen3')));
  const { decoder } = model;
  const pass = (tokens, more) => decoder.forward({ embeddings: decoder.embed(tokens), ...more });
  const tokens = [5, 6, 7, 8, 9, 10, 11, 12];
  const parents = [-1, 0, 1, 2, 1, 0, -1, 6];
  const pathTo = (at) => (at < 0 ? [] : [...pathTo(parents[at]), tokens[at]]);
  for (const before of [[], [1, 2, 3]]) {
    const packed = await pass(tokens, {
      parents,
      past: before.length > 0 ? pass(before).cache : undefined,
    }).hidden.array();
    for (const at of tokens.keys())
      expectClose(packed[at], (await pass([...before, ...pathTo(at)]).hidden.array()).at(-1));
  }
  expect(() => pass([1, 2, 3, 4], { parents: [-1, 0, 0, 1] })).toThrow('the parent of token 3 must be');
  expect(() => pass(new Array(1025).fill(1))).toThrow(
    "the prompt has 1025 tokens, and the model's context length is 1024",
  );
});

test('an adapter starts as no change, and keeps every law inside its decoder', async () => {
  using model = await loadLanguageModel(sourceOf(tinyFiles('qwen2')));
  const { decoder } = model;
  const create = (seed) => new LoraAdapter({ config: decoder.config, rank: 1, alpha: 1, loraDropout: 0.2, seed });
  const forward = (adapter, { x }, ctx) =>
    tidy(() => {
      const parents = Array.from({ length: x.shape[0] * 3 }, (_, at) => (at % 3 === 0 ? -1 : at - 1));
      return tf.reshape(
        decoder.forward({ embeddings: tf.reshape(x, [-1, 12]), parents, adapter }, ctx).hidden,
        x.shape,
      );
    });
  const x = tf.ones([1, 3, 12]);
  expectClose(await read(forward(create(0), { x })), await read(forward(undefined, { x })));
  const report = await checkModule({
    create: (seed) => create(seed).freeze('layers.1'),
    inputs: { x: 'B 3 12' },
    forward,
  });
  expect(report.passed).toHaveLength(8);
});
