import * as tf from '@tensorflow/tfjs';
import { gradients, Module, train } from '@vtg/core';
import { weightMemory } from '@vtg/core/internal';
import { BertModel, Lora, openEncoder, SiglipTextModel, SiglipVisionModel } from '@vtg/models';
import { expect, test, vi } from 'vitest';
import { arraysUnder } from '../../../test/fixture-arrays.js';
import { expectBertParity, expectSiglipParity } from './encoder-parity.js';
import bertReference from './fixtures/bert.safetensors';
import siglipReference from './fixtures/siglip.safetensors';
import { sourceOf } from './memory-files.js';

const FILES = import.meta.glob('./fixtures/{bert,siglip}/**/*.{json,safetensors}', { eager: true, import: 'default' });
const [TINY_BERT, TINY_SIGLIP] = ['bert', 'siglip'].map((name) => sourceOf(arraysUnder(FILES, `./fixtures/${name}/`)));

test("an encoder reports the type that it loads, which is by default the backend's", async () => {
  using load = vi.spyOn(BertModel, 'load');
  const encoder = await openEncoder(TINY_BERT);
  await encoder.encode(['door']);
  const { dtype } = (await load.mock.results[0].value).embeddings.word_embeddings.weight;
  await encoder.unload();
  expect([encoder.dtype, dtype]).toEqual(weightMemory().hold ? ['int8', 'int8'] : ['f32', 'f32']);
});

test('a tiny BERT gives what Transformers gives', () => expectBertParity(TINY_BERT, bertReference, 1e-4));

test('a tiny SigLIP gives what Transformers gives', () => expectSiglipParity(TINY_SIGLIP, siglipReference, 1e-4));

const random = (shape) => tf.randomNormal(shape, 0, 1, 'float32', 1);

/** Teaches a tower to give a random output. */
class Tuned extends Module {
  constructor(base) {
    super();
    this.lora = new Lora({ base, rank: 2, alpha: 4, dropout: 0.1, seed: 0 });
  }

  loss(inputs, _, ctx) {
    const { lastHiddenState, poolerOutput = lastHiddenState } = this.lora.forward(inputs, ctx);
    return { error: tf.mean(tf.squaredDifference(poolerOutput, random(poolerOutput.shape))) };
  }
}

test.each([
  [
    'BERT',
    BertModel,
    TINY_BERT,
    () => ({
      inputIds: [
        [5, 6, 7],
        [8, 9],
      ],
    }),
  ],
  [
    "SigLIP's text tower",
    SiglipTextModel,
    TINY_SIGLIP,
    ({ max_position_embeddings: T }) => ({ inputIds: [Array.from({ length: T }, (_, at) => at % 7)] }),
  ],
  [
    "SigLIP's image tower",
    SiglipVisionModel,
    TINY_SIGLIP,
    ({ image_size: S }) => ({ pixelValues: random([2, 3, S, S]) }),
  ],
])(
  'LoRA trains %s as int8 through every linear layer, and the tower stays as it was',
  async (_, Tower, files, inputsFor) => {
    using tower = await Tower.load(files, { dtype: 'int8' });
    using model = new Tuned(tower);
    const outputs = () => tower.forward(inputsFor(tower.config)).lastHiddenState.data();
    const before = await outputs();
    const measure = () => gradients(() => model.loss(inputsFor(tower.config)).error, model.parameters());
    const first = measure();
    expect(Object.keys(first.gradients)).toEqual(Object.keys(model.parameters()));
    expect(Object.keys(model.parameters()).filter((path) => !/\.lora_[AB]$/.test(path))).toEqual([]);

    const planned = { describe: () => 'all', load: async () => inputsFor(tower.config) };
    const data = { batchesPerEpoch: 20, epoch: () => new Array(20).fill(planned) };
    await train({ model, data, settings: { epochs: 1, rate: 0.03 } });
    expect(await measure().value.array()).toBeLessThan((await first.value.array()) / 2);
    expect(await outputs()).toEqual(before);
  },
);
