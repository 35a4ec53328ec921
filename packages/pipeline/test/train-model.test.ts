import { readFileSync } from 'node:fs';
import * as tf from '@tensorflow/tfjs';
import { createModel, decodeCheckpoint, fitModelCard, trainModel, vslnet } from '@vtg/core';
import { openFeatures, openText } from '@vtg/core/node';
import { f2g } from '@vtg/f2g';
import { useFastBackend } from '@vtg/kernels';
import { parseAnnotations } from '@vtg/metrics';
import { runFolder } from '@vtg/pipeline/node';
import { expect, test } from 'vitest';
import { digestInputs } from '../../core/src/run/digests.js';
import { holdOut } from '../../core/src/run/hold-out.js';
import { generatedCase } from './generated-case.js';
import { vtg } from './run-vtg.js';

const F2G = { dim: 8, heads: 2, temporalLayers: 1, evidenceLayers: 1 };

async function libraryCase() {
  const made = await generatedCase();
  const { file } = made;
  await useFastBackend({ threads: 1 });
  const { annotations } = parseAnnotations(readFileSync(file('train.jsonl'), 'utf8'));
  const sources = { features: await openFeatures(file('features')), text: await openText(file('glove.txt')) };
  return { ...made, inputs: { ...sources, train: annotations } };
}

test('with no folder, it runs every stage, gives the checkpoint that the command does, and leaks nothing', async () => {
  const { train, file, inputs } = await libraryCase();
  await vtg(
    train({ model: 'f2g', val: null, set: Object.entries({ ...F2G, minBatches: 2 }).map((pair) => pair.join('=')) }),
  );
  const before = tf.memory().numTensors;
  const { model, log, kept } = await trainModel({
    definition: f2g,
    inputs,
    settings: { model: F2G, trainer: { epochs: 1, minBatches: 2 } },
  });
  expect([log.map(({ stage }) => stage), kept.epoch, model.card.skippedStages]).toEqual([[1, 2, 3], 1, undefined]);
  expect(decodeCheckpoint(await model.save())).toEqual(decodeCheckpoint(readFileSync(file('run/model.safetensors'))));
  model.dispose();
  expect(tf.memory().numTensors).toBe(before);
});

test('a model that lacks stages does not pass for a finished one', async () => {
  const { inputs } = await libraryCase();
  const card = await fitModelCard({ definition: f2g, options: F2G, examples: inputs.train, ...inputs });
  expect(card.skippedStages).toEqual([1, 2]);
  const bare = { definition: f2g, card: { ...card, skippedStages: undefined }, text: inputs.text };
  await expect(createModel(bare)).rejects.toThrow('Use trainModel');
  using ablation = await createModel({ ...bare, skipStages: true });
  expect(decodeCheckpoint(await ablation.save()).card.skippedStages).toEqual([1, 2]);

  const early = await trainModel({
    definition: f2g,
    inputs,
    stages: [1],
    settings: { model: F2G, trainer: { epochs: 1 } },
  });
  using model = early.model;
  await expect(model.index(await inputs.features.read('test-0'))).rejects.toThrow('comes from stage 1');
  expect(decodeCheckpoint(await model.save()).card.stage).toBe(1);
});

test('a run goes on with a later version of its model, if that migrates', async () => {
  const { file, inputs } = await libraryCase();
  const sized = (dim) => ({ dim, heads: 2, convolutions: 1 });
  const first = {
    kind: 'own',
    version: 1,
    defaults: { dim: 8 },
    create: (all) => vslnet.create({ ...all, ...sized(all.dim) }),
  };
  const second = {
    ...first,
    version: 2,
    defaults: { width: 4 },
    create: (all) => first.create({ ...all, dim: all.width }),
  };
  const run = async (definition, epochs) => {
    const out = runFolder(file('run'), { resume: true, cache: file('cache') });
    const settings = { trainer: { epochs } };
    const { model, log } = await trainModel({ definition, inputs, out, settings, code: `${definition.version}` });
    model.dispose();
    return [model.card.version, model.card.options, log.length];
  };
  await run(first, 1);
  await expect(run(second, 2)).rejects.toThrow('has no migration from version 1');
  const migrating = { ...second, migrations: { 1: { options: ({ dim }) => ({ width: dim }) } } };
  for (const epochs of [2, 3]) expect(await run(migrating, epochs)).toEqual([2, { width: 8 }, epochs]);
});

test.each([
  [{ settings: { trainer: { lr: 1 } } }, 'INVALID_ARGUMENT'],
  [{ settings: { model: { heads: 3 } } }, 'INVALID_ARGUMENT'],
  [{ settings: { model: { dim: 10_000 } } }, 'TOO_LARGE'],
  [{ settings: { model: { convolutions: 1e9, dim: 1024 } } }, 'TOO_LARGE'],
  [{ definition: f2g, stages: [3, 1] }, 'INVALID_ARGUMENT'],
])('%j has its code', async (options, code) => {
  const { inputs } = await libraryCase();
  await expect(trainModel({ definition: vslnet, inputs, ...options })).rejects.toMatchObject({ code });
});

test('a hold-out keeps the clips of one source together, unless the run began with version 1', () => {
  const clips = Array.from({ length: 60 }, (_, at) => ({ video: `source${at % 20}_${at}.0_${at + 1}.0` }));
  const sourcesHeld = (examples, unit) => {
    const { videos } = holdOut('file', examples, { seed: 0, unit });
    return [videos.size, new Set([...videos].map((video) => video.split('_')[0])).size];
  };
  expect(sourcesHeld(clips, 'group')).toEqual([6, 2]);
  expect(sourcesHeld(clips, 'video')[1]).toBeGreaterThan(2);
  const halves = clips.map((clip, at) => ({ ...clip, group: `${at % 2}` }));
  expect(sourcesHeld(halves, 'group')).toEqual([30, 10]);
});

test("the features' digest changes with the last value of any of 100 videos", async () => {
  const training = Array.from({ length: 100 }, (_, video) => ({ video }));
  const digests = new Set();
  for (let changed = 0; changed < 100; changed++) {
    const read = async (video) => ({ values: Float32Array.of(0, Number(video === changed)) });
    digests.add((await digestInputs({ training, validation: [] }, { features: { read }, text: {} })).features);
  }
  expect(digests.size).toBe(100);
});

test.each([false, true])(
  "a model's health is logged, and its faults are warned of unless it is blind: %s",
  async (videoBlind) => {
    const { inputs } = await libraryCase();
    const create = (options) =>
      Object.assign(vslnet.create(options), {
        async health({ cases, batches }) {
          let rows = 0;
          for await (const { targets } of batches) rows += targets.length;
          return { answered: cases.filter(({ found }) => found.moments.length > 0).length, rows };
        },
        faults: ({ rows }) => [`It saw ${rows}.`],
      });
    const warnings = [];
    const before = tf.memory().numTensors;
    const { model, kept } = await trainModel({
      definition: { ...vslnet, create },
      inputs: { ...inputs, val: inputs.train.slice(0, 3) },
      settings: { model: { dim: 8 }, data: { videoBlind }, trainer: { epochs: 2 } },
      onWarning: (message) => warnings.push(message),
    });
    model.dispose();
    expect(kept.validation).toMatchObject({ answered: 3, rows: 3 });
    expect(warnings.filter((message) => message.startsWith('It saw'))).toEqual(videoBlind ? [] : ['It saw 3.']);
    expect(tf.memory().numTensors).toBe(before);
  },
);
