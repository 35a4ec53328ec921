import { readFileSync, writeFileSync } from 'node:fs';
import { decodeCheckpoint, decodeSafetensors, encodeCheckpoint } from '@vtg/core';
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

test.each([
  ['captions', 'a.jsonl', (word) => toLines([{ vid: 'a', captions: ['door', word] }])],
  ['subtitles', 'a.srt', (word) => SUBTITLES.replace('book', word)],
])('features of %s that have changed keep their type, unless another is asked for', async (_, name, contents) => {
  const loads = watchLoads();
  const folder = folderWith();
  const written = [];
  for (const [word, dtype] of [['book', 'f32'], ['door'], ['book', 'bf16'], ['door'], ['book', 'int8']]) {
    writeFileSync(`${folder}/${name}`, contents(word));
    const options = { text: TINY_BERT, step: 2, out: `${folder}/out`, cache: folder, threads: 1, dtype };
    await extractFeatures([`${folder}/${name}`], options);
    written.push(decodeSafetensors(readFileSync(`${folder}/out/a.safetensors`)).metadata.dtype);
  }
  expect(written).toEqual(['f32', 'f32', 'bf16', 'bf16', 'int8']);
  expect(await loads()).toEqual(written);
});

test('a run goes on with its own type and refuses another, and its checkpoint takes any', async () => {
  const loads = watchLoads();
  const { train, predict, file } = await generatedCase();
  const text = changed(TINY_BERT, { 'config_sentence_transformers.json': null, 'sentence_bert_config.json': null });
  await vtg(train({ text, dtype: 'bf16' }));
  await expect(vtg(train({ text, dtype: 'int8', epochs: 2, resume: true }))).rejects.toThrow(
    'cannot go on with other settings: dtype was bf16, and is now int8.',
  );
  await loads();
  // With another cache, the queries are encoded again.
  await vtg(train({ text, epochs: 2, resume: true, cache: folderWith() }));
  await vtg(predict());
  const answers = parseLines(await vtg(predict({ dtype: 'int8' })));
  expect(await loads()).toEqual(['bf16', 'bf16', 'int8']);
  expect([readLines(file('run/log.jsonl')).length, answers.length]).toEqual([2, readLines(file('test.jsonl')).length]);
});

test("a finder runs at its checkpoint's type, or at f32 if that records none, unless it is given one", async () => {
  const folder = folderWith({ 'a.srt': SUBTITLES, 'b.srt': SUBTITLES });
  const file = (name) => `${folder}/${name}`;
  const text = changed(TINY_BERT, { 'config_sentence_transformers.json': null, 'sentence_bert_config.json': null });
  await extractFeatures([folder], { text, out: file('features'), cache: file('cache'), threads: 1 });
  const queries = ['a', 'b'].map((vid, qid) => ({
    qid,
    vid,
    query: 'book',
    duration: 10,
    relevant_windows: [[4, 10]],
  }));
  writeFileSync(file('queries.jsonl'), toLines(queries));
  const { train } = await generatedCase();
  const inputs = { train: file('queries.jsonl'), val: undefined, features: file('features') };
  await vtg(train({ ...inputs, text, dtype: 'bf16', out: file('run') }));
  const model = readFileSync(file('run/model.safetensors'));
  const { card, weights } = decodeCheckpoint(model);
  const untyped = encodeCheckpoint({ card: { ...card, text: { ...card.text, dtype: undefined } }, weights });

  const loads = watchLoads();
  for (const options of [{ model }, { model: untyped }, { model, dtype: 'int8' }])
    await (await finderOf({ ...options, text })).index({ cues: CUES });
  expect(await loads()).toEqual(['bf16', 'f32', 'int8']);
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
