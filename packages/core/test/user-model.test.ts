import * as tf from '@tensorflow/tfjs';
import * as vtg from '@vtg/core';
import { useFastBackend } from '@vtg/kernels';
import { expect, test } from 'vitest';
import { toyData } from './toy-data.js';

await useFastBackend();
const toy = await toyData(4);
const linear = () => new vtg.Linear({ inputDim: 3, outputDim: 2 });
const asLogits = (pairs) =>
  Object.fromEntries(tf.unstack(pairs, 2).map((logits, at) => [['start', 'end'][at], logits]));

class Sound extends vtg.SpanModel {
  linear = linear();
  locate({ video }) {
    return asLogits(this.linear.forward(video.values));
  }
}

class Private extends Sound {
  #hidden = linear();
  locate({ video }) {
    return asLogits(this.#hidden.forward(video.values));
  }
}

class Keras extends Sound {
  dense = tf.layers.dense({ units: 2 });
  locate({ video }) {
    return asLogits(this.dense.apply(video.values));
  }
}

class Endless extends Sound {
  locate(pair) {
    return { start: super.locate(pair).start };
  }
}

class Broadcast extends Sound {
  locate({ video }) {
    return asLogits(tf.matMul(video.values, this.linear.weight, false, true));
  }
}

async function trainOnce(Model, defaults) {
  const definition = { kind: 'mine', version: 1, defaults, create: () => new Model() };
  const card = await vtg.fitModelCard({ ...toy, definition });
  const { network } = await vtg.createModel({ ...toy, definition, card });
  return vtg.train({
    model: network,
    data: vtg.groundingData({ ...toy, preprocessing: card.preprocessing }),
    settings: { epochs: 1 },
  });
}

test.each([Sound, Broadcast])('a model that only writes locate trains (%#)', async (Model) => {
  expect((await trainOnce(Model)).log[0].losses.boundary).toBeGreaterThan(0);
});

test.each([
  [Private, 'Private has weights that parameters() cannot find, such as one of shape [2, 3]'],
  [Keras, 'Keras has weights that parameters() cannot find'],
  [Endless, 'locate must give { start, end }'],
])('a mistake in a model is explained (%#)', (Model, message) => expect(trainOnce(Model)).rejects.toThrow(message));

test('options that a checkpoint cannot hold are refused before training', () =>
  expect(trainOnce(Sound, { window: Infinity })).rejects.toThrow('not a valid checkpoint: options.window'));
