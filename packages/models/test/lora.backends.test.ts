import * as tf from '@tensorflow/tfjs';
import { Embedding, Linear, Module, Rng, tidy } from '@vtg/core';
import { checkModule } from '@vtg/core/testing';
import { Lora } from '@vtg/models';
import { expect, test } from 'vitest';
import { expectClose } from '../../../test/close.js';

const read = async (tensor) => Array.from(await tensor.data());

/** Keeps its layers in every way that a module may, one of them twice, and passes them no context. */
class Mixed extends Module {
  first = new Linear({ inputDim: 3, outputDim: 5, seed: 1 });
  list = [{ inner: new Linear({ inputDim: 5, outputDim: 5, seed: 2 }) }];
  again = this.list[0].inner;
  byName = new Map([['last', new Linear({ inputDim: 5, outputDim: 2, seed: 3 })]]);
  table = new Embedding({ count: 7, dim: 3, seed: 4 });

  forward({ x }) {
    const layers = [this.first, this.list[0].inner, this.again, this.byName.get('last')];
    return tidy(() => layers.reduce((y, layer) => tf.tanh(layer.forward(y)), x));
  }
}

function randomise(lora, seed) {
  for (const { lora_B } of lora.layers.values()) lora_B.assign(tf.randomNormal(lora_B.shape, 0, 0.3, 'float32', seed));
  return lora;
}

const input = () => ({ x: tf.tensor2d([[1, -2, 0.5]]) });

test('its parameters are the factors of the Linear layers that the targets name', () => {
  using base = new Mixed();
  const shapes = (targets) => {
    using lora = new Lora({ base, targets, rank: 4 });
    return Object.entries(lora.parameters()).map(([path, { shape }]) => `${path} ${shape}`);
  };
  expect(shapes(['last'])).toEqual(['layers.byName.last.lora_A 4,5', 'layers.byName.last.lora_B 2,4']);
  expect(shapes(['0.inner', 'first'])).toHaveLength(4);
  expect(shapes(undefined)).toHaveLength(6);
});

test('two adapters on one base each give the network with their updates merged in, and leave the base alone', async () => {
  using base = new Mixed();
  const plain = await read(base.forward(input()));
  const adapters = [1, 2].map((seed) => new Lora({ base, rank: 2, alpha: 3, seed }));
  expectClose(await read(adapters[0].forward(input())), plain);
  for (const [at, lora] of adapters.entries()) randomise(lora, at + 1);
  for (const lora of adapters) {
    using merged = new Mixed();
    for (const [path, { lora_A, lora_B }] of lora.layers) {
      const weight = merged.parameters()[`${path}.weight`];
      weight.assign(tf.add(weight, tf.mul(tf.matMul(lora_B, lora_A), 3 / 2)));
    }
    expectClose(await read(lora.forward(input())), await read(merged.forward(input())));
    lora.adapted().dispose();
    lora.dispose();
  }
  expect(await read(base.forward(input()))).toEqual(plain);
});

test('dropout acts in training alone, though the base passes no context', async () => {
  using base = new Mixed();
  using lora = randomise(new Lora({ base, rank: 2, alpha: 1, dropout: 0.5, seed: 0 }), 1);
  const run = (training, seed) => read(lora.forward(input(), { training, rng: new Rng(seed), progress: 0 }));
  expect(await run(true, 1)).not.toEqual(await run(true, 2));
  expect(await run(false, 1)).toEqual(await read(lora.forward(input())));
});

test('it keeps every law', async () => {
  using base = new Mixed();
  const report = await checkModule({
    create: (seed) => new Lora({ base, rank: 2, alpha: 1, dropout: 0.2, seed }),
    inputs: { x: 'B 3' },
    forward: (lora, inputs, ctx) => lora.forward(inputs, ctx),
  });
  expect(report.passed).toHaveLength(8);
});

test.each([
  [{ targets: ['first', 'irst'] }, 'no Linear layer is named "irst". The network has: first, inner, last.'],
  [{ targets: ['table'] }, 'no Linear layer is named "table"'],
  [{ targets: [] }, 'no Linear layer is a target'],
  [{ nameOf: () => 'same' }, 'a name of its own'],
  [{ rank: 0 }, 'rank must be a whole number'],
])('%j is refused, and nothing leaks', (options, message) => {
  using base = new Mixed();
  const before = tf.memory().numTensors;
  expect(() => new Lora({ base, ...options })).toThrow(message);
  expect(tf.memory().numTensors).toBe(before);
});
