import { cpSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadModel } from '@vtg/core';
import { openFeatures, openText } from '@vtg/core/node';
import { f2g } from '@vtg/f2g';
import { useFastBackend } from '@vtg/kernels';
import { createFinder } from '@vtg/pipeline';
import { expect, test } from 'vitest';
import { CALIBRATION } from './tiny-clip.js';
import { commands, releasedAnswer } from './version-1.js';

/** Made from the data of version 1. They are never made again: a new version adds its own beside them. */
const VERSION_2 = join(import.meta.dirname, 'fixtures/version-2');

const answer = (name) => releasedAnswer(name, VERSION_2);

function version2() {
  const made = commands();
  cpSync(VERSION_2, made.file('version-2'), { recursive: true });
  return { ...made, stored: (name) => made.file(`version-2/${name}`) };
}

async function openIndex({ file, stored }) {
  const encoders = { clip: file('tiny-clip'), text: file('text-model') };
  const finder = await createFinder({ ...encoders, calibration: CALIBRATION, cache: file('cache'), threads: 1 });
  try {
    using video = await finder.open(readFileSync(stored('index.safetensors')));
    return [await video.find('green', { top: 1 }), await video.find('door', { top: 1 })];
  } finally {
    await finder.dispose();
  }
}

async function openPool({ file, stored }) {
  await useFastBackend();
  const encoders = [await openText(file('glove.txt'))];
  using model = await loadModel(readFileSync(stored('f2g/model.safetensors')), { models: [f2g], encoders });
  const video = await (await openFeatures(file('features'))).read('v5');
  using index = await model.index(video, { saved: readFileSync(stored('pool.safetensors')) });
  return await index.find('zorblat opens the door', { limit: 2 });
}

const resume = ({ train }) => train('f2g', { out: 'version-2/f2g' }, '--resume', '--epochs', '2');
const readFeatures = async ({ stored }) => (await openFeatures(stored('word-features'))).read('a');

test('a run of version 2 finds its word vectors, predicts as it did, and goes on', async () => {
  const made = version2();
  expect(await made.predict('version-2/f2g')).toMatchObject(answer('f2g.jsonl'));
  await resume(made);
  expect(await made.predict('version-2/f2g')).toMatchObject(answer('f2g-resumed.jsonl'));
});

test('a checkpoint of version 2 on token features answers as it did', async () => {
  const found = await version2().predict('version-2/vslnet-tokens.safetensors', { text: 'tokens' });
  expect(found).toMatchObject(answer('vslnet-tokens.jsonl'));
});

test('a pool, an index and features of version 2 open whole', async () => {
  const made = version2();
  expect(await openPool(made)).toMatchObject(answer('pool.json'));
  expect(await openIndex(made)).toMatchObject([[{ start: 4, end: 8 }], [{ start: 0, end: 4 }]]);
  expect(await readFeatures(made)).toMatchObject({ duration: 12, steps: 6 });
});

test.each([
  ['f2g/model.safetensors', ({ predict }) => predict('version-2/f2g'), 'model.safetensors: the checkpoint'],
  ['f2g/state-2.safetensors', resume, 'state-2.safetensors: the trainer state'],
  ['word-features/a.safetensors', readFeatures, 'a.safetensors: the file'],
  ['pool.safetensors', openPool, 'the evidence pool'],
  ['index.safetensors', openIndex, 'the video index'],
])('%s with its tail zeroed is refused by name', async (name, use, named) => {
  const made = version2();
  writeFileSync(made.stored(name), readFileSync(made.stored(name)).fill(0, statSync(made.stored(name)).size - 64));
  await expect(use(made)).rejects.toMatchObject({
    code: 'DAMAGED',
    message: expect.stringContaining(`${named} is damaged`),
  });
});

test('a run of version 1 that goes on leaves no path and no training word in its files', async () => {
  const { train, file } = commands();
  await train('f2g', { out: 'f2g-interrupted' }, '--resume');
  const names = readdirSync(file('f2g-interrupted'));
  expect(names).toEqual(expect.arrayContaining(['run.json', 'model.safetensors', 'state.safetensors']));
  for (const name of names) {
    const text = readFileSync(file(`f2g-interrupted/${name}`), 'latin1');
    expect([name, text.includes('zorblat'), text.includes(file('.'))]).toEqual([name, false, false]);
  }
});
