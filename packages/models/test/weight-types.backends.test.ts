import * as tf from '@tensorflow/tfjs';
import { crossEntropy, gradients, StoredWeight } from '@vtg/core';
import { weightMemory } from '@vtg/core/internal';
import { BertModel, Lora, loadLanguageModel, SiglipTextModel, SiglipVisionModel } from '@vtg/models';
import { describe, expect, test } from 'vitest';
import { arraysUnder } from '../../../test/fixture-arrays.js';
import { hasRelaxedSimd } from '../../kernels/src/runtime/relaxed-simd.js';
import { storedLayers } from '../src/weights/pretrained-network.js';
import { sourceOf } from './memory-files.js';
import { ARCHITECTURES, tinyFiles } from './tiny-decoders.js';

const FILES = import.meta.glob('./fixtures/{bert,siglip}/**/*.{json,safetensors}', { eager: true, import: 'default' });
const [BERT, SIGLIP] = ['bert', 'siglip'].map((name) => sourceOf(arraysUnder(FILES, `./fixtures/${name}/`)));
const tokens = (length) => Array.from({ length }, (_, at) => 3 + ((5 * at) % 11));
const decoderOf = (architecture) => async (options) =>
  (await loadLanguageModel(sourceOf(tinyFiles(architecture)), options)).decoder;

/** How to load each network, and what to have it compute. */
const NETWORKS = [
  [
    'BERT',
    (options) => BertModel.load(BERT, options),
    (bert) => bert.forward({ inputIds: [tokens(9)] }).lastHiddenState,
  ],
  [
    "SigLIP's text tower",
    (options) => SiglipTextModel.load(SIGLIP, options),
    (tower) => tower.forward({ inputIds: [tokens(tower.config.max_position_embeddings)] }).poolerOutput,
  ],
  [
    "SigLIP's image tower",
    (options) => SiglipVisionModel.load(SIGLIP, options),
    (tower) => tower.forward({ pixelValues: tf.randomNormal([2, 3, 14, 14], 0, 1, 'float32', 1) }).poolerOutput,
  ],
  ...ARCHITECTURES.map((architecture) => [
    architecture,
    decoderOf(architecture),
    (decoder) => decoder.logits(decoder.forward({ inputIds: tokens(9) }).lastHiddenState),
  ]),
];

/** Only the wasm kernels have a `limit`. With relaxed SIMD they round inputs to 7 bits, which doubles the error. */
const hasSevenBits = weightMemory().limit !== undefined && hasRelaxedSimd();

/** The most by which a result may differ from float32's, as a share of its length. */
const TOLERANCES = [
  ['bf16', 0.02],
  ['int8', hasSevenBits ? 0.1 : 0.05],
];

const relativeError = (found, wanted) =>
  Math.hypot(...found.map((value, at) => value - wanted[at])) / Math.hypot(...wanted);

describe.each(NETWORKS)('%s', (_, load, run) => {
  test.each(TOLERANCES)('as %s is close to f32', async (dtype, tolerance) => {
    using exact = await load({ dtype: 'f32' });
    using rounded = await load({ dtype });
    const types = [...storedLayers(rounded)].map(([path, { weight }]) => (/patch/.test(path) ? dtype : weight.dtype));
    expect(new Set(types)).toEqual(new Set([dtype]));
    expect(relativeError(await run(rounded).data(), await run(exact).data())).toBeLessThan(tolerance);
  });

  test('loaded as trainable gives the same, and has a gradient for every matrix', async () => {
    using frozen = await load({ dtype: 'f32' });
    using network = await load({ dtype: 'int8', trainable: true });
    expect(relativeError(await run(network).data(), await run(frozen).data())).toBeLessThan(1e-5);
    const found = gradients(() => tf.sum(tf.square(run(network))), network.trainableParameters());
    expect(Object.keys(found.gradients)).toEqual(expect.arrayContaining([...storedLayers(frozen).keys()]));
  });
});

test.each(TOLERANCES)("LoRA's gradients over a model in %s are close to those over f32", async (dtype, tolerance) => {
  async function gradientsAt(dtype) {
    using decoder = await decoderOf('llama')({ dtype });
    using lora = new Lora({ base: decoder, rank: 2, alpha: 2, seed: 0 });
    for (const { lora_B } of lora.layers.values()) lora_B.assign(tf.randomNormal(lora_B.shape, 0, 0.1, 'float32', 1));
    const states = () => lora.forward({ inputIds: tokens(9) }).lastHiddenState;
    const found = gradients(
      () => crossEntropy(lora.adapted().logits(states()), tokens(10).slice(1)),
      lora.parameters(),
    );
    return tf.concat(Object.values(found.gradients).map((one) => tf.reshape(one, [-1]))).data();
  }
  // A gradient passes through every layer twice.
  expect(relativeError(await gradientsAt(dtype), await gradientsAt('f32'))).toBeLessThan(2 * tolerance);
});

test('only the parts that are named are trainable, and a stored part cannot be unfrozen', async () => {
  using bert = await BertModel.load(BERT, { dtype: 'int8', trainable: ['encoder.layer.1'] });
  const paths = Object.keys(bert.trainableParameters());
  expect([paths.length, paths.every((path) => path.startsWith('encoder.layer.1.'))]).toEqual([16, true]);
  expect(bert.encoder.layer[0].output.dense.weight).toBeInstanceOf(StoredWeight);
  expect(() => bert.unfreeze('encoder.layer.0')).toThrow('load the network with { trainable: ["encoder.layer.0"] }');
  expect(() => bert.unfreeze()).toThrow('{ trainable: true }');
  expect(Object.keys(bert.freeze().unfreeze('encoder.layer.1').trainableParameters())).toEqual(paths);
});
