import * as tf from '@tensorflow/tfjs';
import { decodeSafetensors, ropeTable } from '@vtg/core';
import { KeyValueCache, loadLanguageModel } from '@vtg/models';
import { describe, expect, test } from 'vitest';
import { expectClose } from '../../../test/close.js';
import { parseLlamaConfig } from '../src/llama/config.js';
import { ropeScalingOf } from '../src/llama/rope-scaling.js';
import reference from './fixtures/scaled-rope.safetensors';
import { sourceOf } from './memory-files.js';
import { tinyFiles } from './tiny-decoders.js';

const { arrays, metadata } = decodeSafetensors(reference);
const CASES = JSON.parse(metadata.cases);
const files = tinyFiles('qwen3');
const configOf = (change) => ({ ...files['config.json'], rope_parameters: null, ...change });
const load = (change) => loadLanguageModel(sourceOf({ ...files, 'config.json': configOf(change) }), { dtype: 'f32' });

describe.each(CASES)('$name', ({ name, tiny, wide }) => {
  test("gives Transformers' angles for a head of 64", async () => {
    const { rope_scaling, rope_theta } = parseLlamaConfig(configOf(wide));
    const scaling = rope_scaling && ropeScalingOf(rope_scaling, 64, rope_theta);
    const table = ropeTable([...arrays.positions.values], 64, rope_theta, scaling);
    expectClose(await table.data(), arrays[`${name}/table`].values);
  });

  test("gives Transformers' logits, in one pass and through a cache", async () => {
    using model = await load(tiny);
    const tokens = [...arrays.tokens.values];
    for (const passes of [[tokens], [tokens.slice(0, 30), tokens.slice(30)]]) {
      using cache = new KeyValueCache();
      const states = passes.map((inputIds) => model.decoder.forward({ inputIds, cache }).lastHiddenState).at(-1);
      const logits = model.decoder.logits(tf.slice(states, states.shape[0] - 1));
      expectClose(await logits.data(), arrays[`${name}/logits`].values);
    }
  });
});

test('each scaling gives another ID, even in the digest that old checkpoints hold', async () => {
  const ids = new Set();
  for (const { tiny } of CASES) {
    using model = await load(tiny);
    ids.add(model.id.split('-')[0]);
  }
  expect(ids.size).toBe(CASES.length);
});

test.each([
  ['dynamic', 1024],
  ['longrope', 256],
])('%s refuses a text so long that the angles of its first tokens would change', async (type, most) => {
  using model = await load(CASES.find(({ name }) => name === type).tiny);
  expect(() => model.decoder.forward({ inputIds: new Array(most + 1).fill(1) })).toThrow(`context length is ${most}.`);
});
