import { readFileSync, writeFileSync } from 'node:fs';
import { decodeCheckpoint } from '@vtg/core';
import { WEIGHT_TYPES } from '@vtg/core/internal';
import { BertModel } from '@vtg/models';
import { createFinder } from '@vtg/pipeline';
import { extractFeatures, openLanguageModel, openTextModel } from '@vtg/pipeline/node';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { expectClose } from '../../../test/close.js';
import { folderWith } from '../../../test/scratch.js';
import { changed, TINY_BERT } from '../../models/test/tiny-encoders.js';
import { generatedCase } from './generated-case.js';
import { parseLines, readLines, toLines, vtg } from './run-vtg.js';
import { TOY } from './toy-text-model.js';

afterEach(() => vi.restoreAllMocks());

const CUES = [
  { start: 0, end: 4, text: 'door' },
  { start: 4, end: 10, text: 'book' },
];
const SUBTITLES = '1\n00:00:00,000 --> 00:00:04,000\ndoor\n\n2\n00:00:04,000 --> 00:00:10,000\nbook\n';

async function finderOf(options) {
  const finder = await createFinder({ text: TINY_BERT, threads: 1, cache: folderWith(), ...options });
  onTestFinished(() => finder.dispose());
  return finder;
}

/** Gives the types that BERT has been loaded in since it was last asked. */
function watchLoads() {
  const load = vi.spyOn(BertModel, 'load');
  return async () => {
    const networks = await Promise.all(load.mock.results.map(({ value }) => value));
    load.mockClear();
    return networks.map(({ embeddings }) => embeddings.word_embeddings.weight.dtype);
  };
}

test("the type is no part of an encoder's ID, but each type's cached vectors are its own", async () => {
  const cache = folderWith();
  const open = (dtype, where = cache) => openTextModel(TINY_BERT, { dtype, cache: where, threads: 1 });
  const encode = async (...args) => (await (await open(...args)).encode(['the door']))[0].sentence;
  const [rounded, exact] = [await encode(undefined), await encode('f32')];
  expect([rounded, exact]).toEqual([await encode('int8', folderWith()), await encode('f32', folderWith())]);
  expect(rounded).not.toEqual(exact);
  expect(new Set(await Promise.all(WEIGHT_TYPES.map(async (dtype) => (await open(dtype)).id))).size).toBe(1);
});

test.each([
  ['int8', 'f32'],
  ['f32', 'int8'],
  ['bf16', 'int8'],
])('an index that was made as %s is searched as %s', async (made, searched) => {
  const loads = watchLoads();
  const video = await (await finderOf({ dtype: made })).index({ cues: CUES });
  const opened = await (await finderOf({ dtype: searched })).open(video.toBytes());
  const [own, other] = [await video.search('book'), await opened.search('book')];
  expect(await loads()).toEqual([made, searched]);
  expectClose([...other.saliency.scores], [...own.saliency.scores], 0.02);
});

test('vtg find takes --dtype, and does not answer from the index that another type left in the cache', async () => {
  const loads = watchLoads();
  const talk = `${folderWith({ 'talk.srt': SUBTITLES })}/talk.srt`;
  const find = (dtype, cache) =>
    vtg('find', talk, 'book', '--json', '--text', TINY_BERT, '--cache', cache, '--dtype', dtype);
  const cache = folderWith();
  const [rounded, exact] = [await find('int8', cache), await find('f32', cache)];
  expect(await loads()).toEqual(['int8', 'f32']);
  expect(exact).toBe(await find('f32', folderWith()));
  expect(exact).not.toBe(rounded);
});

test('vtg extract takes --dtype, and adds to a folder that another type began', async () => {
  const loads = watchLoads();
  const folder = folderWith();
  for (const [vid, dtype] of [
    ['a', 'f32'],
    ['b', 'bf16'],
  ]) {
    writeFileSync(`${folder}/${vid}.jsonl`, toLines([{ vid, captions: ['door', 'book'] }]));
    const flags = ['--text', TINY_BERT, '--step', '2', '--out', `${folder}/out`, '--cache', folder, '--dtype', dtype];
    expect(await vtg('extract', `${folder}/${vid}.jsonl`, flags)).toContain('out: 1.');
  }
  expect(await loads()).toEqual(['f32', 'bf16']);
});

test('a run is begun with one type, resumed with another, and used with a third', async () => {
  const loads = watchLoads();
  const { train, predict, file } = await generatedCase();
  const text = changed(TINY_BERT, { 'config_sentence_transformers.json': null, 'sentence_bert_config.json': null });
  await vtg(train({ text, dtype: 'f32' }));
  await vtg(train({ text, dtype: 'int8', epochs: 2, resume: true }));
  const answers = parseLines(await vtg(predict({ dtype: 'bf16' })));
  expect(await loads()).toEqual(['f32', 'int8', 'bf16']);
  expect([readLines(file('run/log.jsonl')).length, answers.length]).toEqual([2, readLines(file('test.jsonl')).length]);
  expect(JSON.stringify(decodeCheckpoint(readFileSync(file('run/model.safetensors'))).card)).not.toContain('dtype');
});

test('an ONNX export runs in f32, and says so if another type was asked for', async () => {
  const onWarning = vi.fn();
  for (const dtype of [undefined, 'f32', 'int8'])
    expect((await openTextModel(TOY, { dtype, onWarning, cache: folderWith() })).dtype).toBe('f32');
  expect(onWarning.mock.calls).toEqual([[`${TOY} runs from its ONNX export, which is f32 and not int8.`]]);
});

test.each([
  ['createFinder', (options) => createFinder(options)],
  ['extractFeatures', (options) => extractFeatures(['talk.mp4'], { out: 'features', ...options })],
  ['openTextModel', (options) => openTextModel('no such model', options)],
  ['openLanguageModel', (options) => openLanguageModel('no such model', options)],
])('%s refuses an unknown type at once', (_, call) =>
  expect(call({ dtype: 'fp16' })).rejects.toMatchObject({
    code: 'INVALID_ARGUMENT',
    message: 'dtype must be one of f32, bf16, int8, but is "fp16".',
  }),
);

test.each(['find', 'extract', 'train', 'predict'])(
  'vtg %s refuses an unknown --dtype, and lists the types',
  (command) =>
    expect(vtg(command, '--dtype', 'fp16')).rejects.toThrow(`Allowed choices are ${WEIGHT_TYPES.join(', ')}.`),
);
