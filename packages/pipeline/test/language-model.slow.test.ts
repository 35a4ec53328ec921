import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { decodeCheckpoint } from '@vtg/core';
import { useFastBackend } from '@vtg/kernels';
import { openLanguageModel } from '@vtg/pipeline/node';
import { describe, expect, test } from 'vitest';
import { folderWith } from '../../../test/scratch.js';
import { toBytes } from '../../models/test/memory-files.js';
import { teachableFiles, tinyFiles } from '../../models/test/tiny-decoders.js';
import { generatedCase } from './generated-case.js';
import { parseLines, readLines, toLines, vtg } from './run-vtg.js';
import { serveHub } from './serve-hub.js';

const TINY = [
  'dim=8',
  'heads=2',
  'temporalLayers=1',
  'poolSize=3',
  'videoTokens=4',
  'rank=4',
  'stage3.leadIn=1',
  'minBatches=1',
];
const folderOf = (files) =>
  folderWith(Object.fromEntries(Object.entries(files).map(([name, contents]) => [name, toBytes(contents)])));

async function languageCase(files = tinyFiles('qwen2')) {
  const made = await generatedCase();
  const reasoner = folderOf(files);
  const train = (flags) => vtg(made.train({ model: 'f2g', text: null, reasoner, set: TINY, ...flags }));
  const answers = async (flags) =>
    parseLines((await vtg(made.predict(flags))).replace(/^.* without some of its stages.*\n/, ''));
  return { ...made, reasoner, train, answers };
}

test('a run with --reasoner goes on with no other flag, and keeps the settings that replaced its preset', async () => {
  const { train, file } = await languageCase();
  await train();
  expect(await vtg('train', '--resume', '--out', file('run'), '--set', 'stage3.epochs=2')).toContain('Epoch 2/2');
});

test('--reasoner needs no --text, and its checkpoint holds the adapter and names the model', async () => {
  const { train, answers, file, reasoner } = await languageCase();
  expect(await train()).toMatch(
    /Stage 3: .*Lead-in 1\/1 .*\nEpoch 1\/.*loss: language .*, id .*, highlight .*, time .*, proposal/s,
  );
  const { card, weights } = decodeCheckpoint(readFileSync(file('run/model.safetensors')));
  expect(card).toMatchObject({
    options: { reasoner: 'language' },
    text: { id: expect.stringMatching(/^qwen2@/), location: basename(reasoner) },
  });
  expect(
    Object.keys(weights).filter((path) => /^reasoner\.(?!adapter\..*lora_[AB]$|tokens\.|pointer\.)/.test(path)),
  ).toEqual([]);

  const found = await answers();
  expect(found.every(({ pred_cited, pred_pool }) => pred_pool[pred_cited])).toBe(true);
  expect(await answers({ reasoner: folderOf(tinyFiles('qwen2')) })).toEqual(found);
  await expect(answers({ reasoner: folderOf(tinyFiles('qwen3')) })).rejects.toThrow(
    `trained with the text encoder ${card.text.id}`,
  );
  await expect(answers({ text: file('glove.txt') })).rejects.toThrow('give --reasoner, and no --text');
  await expect(answers({ temperature: 1 })).rejects.toThrow('needs --seed');

  const sampled = await answers({ seed: 1 });
  expect(await answers({ seed: 1 })).toEqual(sampled);
  expect(await answers({ seed: 2 })).not.toEqual(sampled);
});

test('--resume --epochs adds to the last stage, though the ended ones had more', async () => {
  const { train } = await languageCase();
  await train({ epochs: null, set: [...TINY, 'stage1.epochs=1', 'stage2.epochs=3'] });
  expect(await train({ epochs: 2, resume: true })).toMatch(/Epoch 2\/2 .*Kept epoch 2 /s);
});

test('a run goes on to the same bits, and learns the answers in words that its data have', async () => {
  const { train, answers, file } = await languageCase(teachableFiles());
  writeFileSync(
    file('train.jsonl'),
    toLines(readLines(file('train.jsonl')).map((record) => ({ ...record, relevant_windows: [[1, 3]], answer: 'Yes' }))),
  );
  const flags = { stages: 3, set: [...TINY, 'rate=0.02', 'schedule=constant', 'warmup=0', 'batchSize=3'] };
  await train({ ...flags, epochs: 8, out: file('whole') });
  await train({ ...flags, epochs: 7 });
  await train({ ...flags, epochs: 8, resume: true });
  expect(readFileSync(file('run/model.safetensors')).equals(readFileSync(file('whole/model.safetensors')))).toBe(true);
  expect((await answers({ 'answer-tokens': 9, top: 1 }))[0].answer).toBe('Yes');
  expect((await answers({ top: 1 }))[0].answer).toBeUndefined();
});

test.each([
  [{ model: 'hero', set: null }, 'The model hero takes no --reasoner'],
  [{ reasoner: null, preset: 'language' }, '--reasoner <name|path> is needed'],
  [{ reasoner: 'smollm' }, "smollm: no such file or folder. A model's name has the form owner/model"],
  [{ set: 'maxTokens=1000' }, "the model's context length is 1024"],
])('%j is refused before anything is written', async (flags, message) => {
  const { train, file } = await languageCase();
  await expect(train(flags)).rejects.toThrow(message);
  expect(readdirSync(file('.'))).not.toContain('run');
});

describe('a model by name', () => {
  async function serve(files) {
    await useFastBackend({ threads: 1 });
    return serveHub({ 'owner/tiny': folderOf(files) });
  }

  test('is downloaded once with all its shards, and its location opens it after the hub has moved on', async () => {
    const hub = await serve(tinyFiles('qwen2'));
    using model = await openLanguageModel('owner/tiny');
    expect(model.location).toBe(`owner/tiny@${hub.commitOf('owner/tiny')}`);
    hub.publish('owner/tiny', folderOf(tinyFiles('qwen3')));
    hub.requests.length = 0;
    using again = await openLanguageModel(model.location);
    using local = await openLanguageModel(folderOf(tinyFiles('qwen2')));
    expect([again.id, local.id, hub.downloads()]).toEqual([model.id, model.id, []]);
  });

  test('is named once in the message of a failed download, and an abort stays an abort', async () => {
    const hub = await serve(tinyFiles('llama'));
    const stop = new AbortController();
    const aborted = openLanguageModel('owner/tiny', { signal: stop.signal, onDownload: () => stop.abort() });
    await expect(aborted).rejects.toMatchObject({ name: 'AbortError' });
    hub.publish('owner/gated', folderOf(tinyFiles('llama')), { token: 'secret', gated: true });
    await expect(openLanguageModel('owner/gated')).rejects.toThrow(/^(?!owner\/gated: .*owner\/gated).*gated/s);
  });

  test('is refused by its configuration alone, if it is too large', async () => {
    const files = tinyFiles('llama');
    const hub = await serve({ ...files, 'config.json': { ...files['config.json'], vocab_size: 1e12 } });
    await expect(openLanguageModel('owner/tiny')).rejects.toThrow(
      /^owner\/tiny: the model needs [\d,.]+ GB of memory as int8, and .* No type fits/,
    );
    expect(hub.downloads()).toEqual(['config.json']);
  });
});
