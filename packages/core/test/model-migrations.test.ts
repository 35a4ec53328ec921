import * as tf from '@tensorflow/tfjs';
import * as vtg from '@vtg/core';
import { migrateCheckpoint, migrateTrainerState } from '@vtg/core/internal';
import { useFastBackend } from '@vtg/kernels';
import { expect, test } from 'vitest';
import { text, toyData, toyVideo } from './toy-data.js';

await useFastBackend();
const toy = await toyData(8);

/** One linear layer under the name `field`, whose logits are multiplied by `scale`. */
function head(field, scale) {
  const model = new (class extends vtg.SpanModel {
    locate({ video }) {
      const [start, end] = tf.unstack(tf.mul(this[field].forward(video.values), scale), 2);
      return { start, end };
    }
  })();
  return Object.assign(model, { [field]: new vtg.Linear({ inputDim: 3, outputDim: 2, seed: 1 }) });
}

const first = { kind: 'mine', version: 1, defaults: { percent: 100 }, create: (o) => head('out', o.percent / 100) };
const renamed = {
  options: ({ percent }) => ({ scale: percent / 100 }),
  weights: (weights) => ({ 'edges.weight': weights['out.weight'], 'edges.bias': weights['out.bias'] }),
};
const second = {
  kind: 'mine',
  version: 2,
  defaults: { scale: 1 },
  migrations: { 1: renamed },
  create: ({ scale }) => head('edges', scale),
};
const negated = ({ shape, values }) => ({ shape, values: values.map((value) => -value) });
const third = {
  ...second,
  version: 3,
  migrations: {
    1: renamed,
    2: { weights: (weights) => Object.fromEntries(Object.entries(weights).map(([path, w]) => [path, negated(w)])) },
  },
  create: ({ scale }) => head('edges', -scale),
};

const card = await vtg.fitModelCard({ ...toy, definition: first, options: { percent: 300 } });

async function run(definition, resume) {
  using model = await vtg.createModel({ definition, card, text });
  const states = [];
  const data = vtg.groundingData({ ...toy, preprocessing: card.preprocessing, batchSize: 4 });
  const save = async (state) => void states.push(state);
  const last = await vtg.train({ model: model.network, data, settings: { epochs: 3, rate: 0.05 }, resume, save });
  return { states, last, bytes: await model.save() };
}

async function answer(bytes, definition) {
  using model = await vtg.loadModel(bytes, { models: [definition], encoders: [text] });
  using index = await model.index(toyVideo(9, { start: 2, end: 5 }));
  return { found: await index.find('find it', { limit: 3 }), saved: await model.save() };
}

const unbroken = await run(first);

test('a checkpoint of an earlier definition answers as it did, and is saved as the current one', async () => {
  const { found } = await answer(unbroken.bytes, first);
  const migrated = await answer(unbroken.bytes, third);
  expect(migrated.found).toEqual(found);
  expect(vtg.decodeCheckpoint(migrated.saved).card).toMatchObject({ version: 3, options: { scale: 3 } });
  expect((await answer(migrated.saved, third)).found).toEqual(found);
});

test('a later version, and an earlier one with no migration, are refused', async () => {
  await expect(answer((await answer(unbroken.bytes, second)).saved, first)).rejects.toMatchObject({
    code: 'UNSUPPORTED',
    message: expect.stringContaining('Upgrade vtg'),
  });
  await expect(answer(unbroken.bytes, { ...third, migrations: { 1: renamed } })).rejects.toMatchObject({
    code: 'MISMATCH',
    message: expect.stringContaining('no migration from version 2'),
  });
});

test('a run whose weights are renamed ends on the bits of an unbroken one', async () => {
  const { last } = await run(second, migrateTrainerState(second, unbroken.states[0], { version: 1 }));
  expect(last.weights).toEqual(renamed.weights(unbroken.last.weights));
  expect(last.moments).toEqual(renamed.weights(unbroken.last.moments));
});

test('changed weights start their running means again, and a state is migrated only once', () => {
  const [state] = unbroken.states;
  const migrated = migrateTrainerState(third, state, { version: 1 });
  expect([migrated.moments, migrated.updates]).toEqual([{}, {}]);
  expect(migrated.best.weights['edges.weight']).toEqual(negated(state.best.weights['out.weight']));
  const stored = vtg.decodeTrainerState(vtg.encodeTrainerState(migrated));
  expect(migrateTrainerState(third, stored, { version: 1 })).toEqual(migrated);
});

test('a migration is told the stage that the weights come from', () => {
  const definition = { ...second, migrations: { 1: { weights: (_, stage) => ({ [`stage${stage}`]: {} }) } } };
  expect(migrateCheckpoint(definition, { card: { ...card, stage: 2 }, weights: {} }).weights).toEqual({
    stage2: {},
  });
  expect(migrateTrainerState(definition, unbroken.last, { version: 1, stage: 1 }).weights).toEqual({ stage1: {} });
});
