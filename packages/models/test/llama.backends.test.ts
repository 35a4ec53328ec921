import * as tf from '@tensorflow/tfjs';
import { crossEntropy, decodeSafetensors, gradients } from '@vtg/core';
import { KeyValueCache, Lora, loadLanguageModel } from '@vtg/models';
import { describe, expect, test } from 'vitest';
import { expectClose } from '../../../test/close.js';
import { arraysUnder } from '../../../test/fixture-arrays.js';
import { sourceOf } from './memory-files.js';
import { ARCHITECTURES, greedy, tinyFiles } from './tiny-decoders.js';

const read = async (tensor) => Array.from(await tensor.data());
const load = (architecture) => loadLanguageModel(sourceOf(tinyFiles(architecture)), { dtype: 'f32' });

describe.each(ARCHITECTURES)('a tiny random %s model', (architecture) => {
  const expected = decodeSafetensors(tinyFiles(architecture)['expected.safetensors']).arrays;
  const tokens = [...expected.tokens.values];

  test("gives Transformers' logits, and through its cache the same greedy tokens", async () => {
    using model = await load(architecture);
    const { decoder } = model;
    const { lastHiddenState } = decoder.forward({ inputIds: tokens });
    expectClose(await read(decoder.logits(lastHiddenState)), expected.logits.values);
    expectClose(
      (await read(decoder.logits(lastHiddenState, [7, 2]))).slice(0, 2),
      [7, 2].map((token) => expected.logits.values[token]),
    );
    expect(await greedy(decoder, tokens, 8)).toEqual([...expected.greedy.values]);
  });

  test("gives Transformers' hidden states, and is frozen", async () => {
    using model = await load(architecture);
    const { hiddenStates } = model.decoder.forward({ inputIds: tokens, outputHiddenStates: true });
    expectClose(await read(tf.stack(hiddenStates)), expected.hidden_states.values);
    expect(model.decoder.trainableParameters()).toEqual({});
  });

  test("gives PEFT's loss and LoRA gradients", async () => {
    using model = await load(architecture);
    const { decoder } = model;
    using lora = new Lora({
      base: decoder,
      targets: (path) => path.endsWith('_proj'),
      nameOf: (path) => path.replace(/^model\.layers\.(\d+)\.\w+/, '$1'),
      rank: 3,
      alpha: 5,
    }).load(arraysUnder(expected, 'adapter/'));
    const exported = decodeSafetensors((await lora.toPeft())['adapter_model.safetensors']).arrays;
    expect(exported['base_model.model.model.layers.1.mlp.up_proj.lora_B.weight']).toEqual(
      expected['adapter/layers.1.up_proj.lora_B'],
    );
    const loss = () =>
      crossEntropy(decoder.logits(lora.forward({ inputIds: tokens.slice(0, -1) }).lastHiddenState), tokens.slice(1));
    const found = gradients(loss, lora.parameters());
    expectClose(await read(found.value), expected.loss.values);
    for (const [path, { values }] of Object.entries(arraysUnder(expected, 'gradient/'))) {
      const error = (await read(found.gradients[path])).map((value, at) => value - values[at]);
      expect(Math.hypot(...error) / Math.hypot(...values), path).toBeLessThan(1e-4);
    }
  });
});

test('sequences that are packed as branches of a tree give what each gives alone, also after a cache', async () => {
  using model = await load('qwen3');
  const pass = (inputIds, more) => model.decoder.forward({ inputIds, ...more }).lastHiddenState;
  const tokens = [5, 6, 7, 8, 9, 10, 11, 12];
  const parents = [-1, 0, 1, 2, 1, 0, -1, 6];
  const pathTo = (at) => (at < 0 ? [] : [...pathTo(parents[at]), tokens[at]]);
  for (const before of [[], [1, 2, 3]]) {
    using cache = before.length > 0 ? new KeyValueCache() : undefined;
    if (cache) pass(before, { cache });
    const packed = await pass(tokens, { parents, cache }).array();
    expect(cache?.length ?? 0).toBe(before.length);
    for (const at of tokens.keys()) expectClose(packed[at], (await pass([...before, ...pathTo(at)]).array()).at(-1));
  }
  expect(() => pass([1, 2, 3, 4], { parents: [-1, 0, 0, 1] })).toThrow('the parent of token 3 must be');
  expect(() => pass(new Array(1025).fill(1))).toThrow(
    "the prompt has 1025 tokens, and the model's context length is 1024",
  );
  expect(() => pass(undefined)).toThrow('either inputIds or inputsEmbeds');
});

test('the logits of a few tokens include LoRA on the head', async () => {
  using model = await load('llama');
  using lora = new Lora({ base: model.decoder, targets: ['lm_head'], rank: 2, seed: 0 });
  const { lora_B } = lora.layers.get('lm_head');
  lora_B.assign(tf.ones(lora_B.shape));
  const states = tf.ones([1, 12]);
  const all = await read(lora.adapted().logits(states));
  expectClose(await read(lora.adapted().logits(states, [7, 2])), [all[7], all[2]]);
  expect(all[7]).not.toBeCloseTo((await read(model.decoder.logits(states)))[7]);
});
