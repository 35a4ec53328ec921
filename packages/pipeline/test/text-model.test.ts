import { readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { decodeCheckpoint } from '@vtg/core';
import { BertModel } from '@vtg/models';
import { afterEach, expect, test, vi } from 'vitest';
import { expectClose } from '../../../test/close.js';
import { folderWith } from '../../../test/scratch.js';
import { changed, TINY_BERT } from '../../models/test/tiny-encoders.js';
import { openTextModel } from '../src/node.js';
import { generatedCase } from './generated-case.js';
import { parseLines, readLines, vtg } from './run-vtg.js';
import { serveHub } from './serve-hub.js';
import { MAX_POOLED, TOY, toyWith, unit } from './toy-text-model.js';

afterEach(() => vi.restoreAllMocks());

const open = (model, cache = folderWith()) => openTextModel(model, { cache, threads: 1 });
const pooledBy = (config) => ({ '1_Pooling/config.json': JSON.stringify(config) });
const tokensOf = ({ values, dim }) => [...values.keys()].filter((at) => values[at] === 1).map((at) => at % dim);
const filesIn = (folder, ending) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith(ending))
    .map((name) => join(folder, name));

test('each text gets its own tokens, whatever its length and company', async () => {
  const text = await open(TOY);
  const encoded = await text.encode(['opens the door', 'Book', 'door', 'Book']);
  expect(text.dim).toBe(6);
  expect(encoded.map(({ steps }) => steps)).toEqual([5, 3, 3, 3]);
  expect(encoded.map((each) => tokensOf(each).join(' '))).toEqual(['0 3 2 4 1', '0 5 1', '0 4 1', '0 5 1']);
});

test("the sentence is pooled in the model's own way, and no two ways share an ID or a cache entry", async () => {
  const cache = folderWith();
  const ids = new Set();
  for (const [files, expected] of [
    [{}, unit(1, 1, 0, 0, 2, 0)],
    [pooledBy({ pooling_mode_cls_token: true, pooling_mode_mean_tokens: false }), unit(1, 0, 0, 0, 0, 0)],
    [pooledBy({ pooling_mode: 'lasttoken' }), unit(0, 1, 0, 0, 0, 0)],
    [MAX_POOLED, unit(1, 1, 0, 0, 1, 0)],
  ]) {
    const text = await open(toyWith(files), cache);
    expectClose((await text.encode(['door door']))[0].sentence, expected);
    ids.add(text.id);
  }
  expect(ids.size).toBe(4);
});

test('a text past the limit is refused, and the encoder goes on', async () => {
  const text = await open(TOY);
  await expect(text.encode(['door '.repeat(15)])).rejects.toThrow('has 17 tokens, and the text model takes at most 16');
  expect(await text.encode(['door '.repeat(14)])).toMatchObject([{ steps: 16 }]);
});

test('cached texts load no network, and a damaged entry is computed again', async () => {
  const cache = folderWith();
  const load = vi.spyOn(BertModel, 'load');
  const encode = async () => (await open(TINY_BERT, cache)).encode(['opens', 'the door']);
  const first = await encode();
  expect(await encode()).toEqual(first);
  expect(load).toHaveBeenCalledTimes(1);
  for (const damage of [(bytes) => bytes.subarray(0, 40), (bytes) => bytes.fill(7, bytes.length - 2)]) {
    load.mockClear();
    for (const file of filesIn(cache, '.safetensors')) writeFileSync(file, damage(readFileSync(file)));
    expect([await encode(), await encode()]).toEqual([first, first]);
    expect(load).toHaveBeenCalledTimes(1);
  }
});

test('calls may overlap, also with unloading', async () => {
  const text = await open(TOY);
  const [[door], , [book]] = await Promise.all([text.encode(['door']), text.unload(), text.encode(['book'])]);
  expect([tokensOf(door)[1], tokensOf(book)[1]]).toEqual([4, 5]);
});

test('a name is downloaded once, with its pooling, and has the ID of its folder', async () => {
  const [folder, cache] = [toyWith(pooledBy({ pooling_mode_cls_token: true })), folderWith()];
  const hub = await serveHub({ 'owner/pooled': folder });
  const { id, location } = await open('owner/pooled', cache);
  expect([id, location]).toEqual([(await open(folder)).id, `owner/pooled@${hub.commitOf('owner/pooled')}`]);
  hub.requests.length = 0;
  expect([(await open('owner/pooled', cache)).id, hub.downloads()]).toEqual([id, []]);
});

test('a faulty model or cache is named', async () => {
  const folder = toyWith();
  rmSync(join(folder, 'onnx'), { recursive: true });
  await expect(open(folder)).rejects.toThrow(`${folder}: it has no model.safetensors, and it has no ONNX export`);
  const dense = { 'modules.json': '[{"path":"2_Dense","type":"sentence_transformers.models.Dense"}]' };
  await expect(open(toyWith(dense))).rejects.toThrow('its Dense module is not supported, and its ONNX export leaves');
  expect((await open(toyWith({ ...dense, ...MAX_POOLED }))).dim).toBe(6);
  await expect((await open(TOY, join(folder, 'config.json'))).encode(['a'])).rejects.toThrow(
    'another folder for the cache',
  );
});

test('a run remembers a name with its revision, and frees the network before it trains', async () => {
  const { train, predict, file } = await generatedCase();
  const roomy = { 'config_sentence_transformers.json': null, 'sentence_bert_config.json': null };
  const hub = await serveHub({ 'owner/toy': TOY, 'owner/bert': changed(TINY_BERT, roomy) });
  const [load, dispose] = [vi.spyOn(BertModel, 'load'), vi.spyOn(BertModel.prototype, 'dispose')];
  await vtg(train({ text: 'owner/bert', cache: file('cache'), out: file('other') }));
  expect(load).toHaveBeenCalledTimes(1);
  expect(dispose.mock.contexts).toContain(await load.mock.results[0].value);
  await vtg(train({ text: 'owner/toy', cache: file('cache') }));
  const { card } = decodeCheckpoint(readFileSync(file('run/model.safetensors')));
  expect(card.text).toMatchObject({ location: `owner/toy@${hub.commitOf('owner/toy')}`, dim: 6 });
  hub.publish('owner/toy', toyWith(MAX_POOLED));

  const answers = await vtg(predict({ cache: file('cache') }));
  expect(parseLines(answers)).toHaveLength(readLines(file('test.jsonl')).length);
  expect(await vtg(predict({ cache: file('empty') }))).toBe(answers);
  const moved = toyWith();
  renameSync(join(moved, 'onnx/model.onnx'), join(moved, 'model.onnx'));
  expect(await vtg(predict({ text: moved, cache: file('third') }))).toBe(answers);
  await expect(vtg(predict({ text: toyWith(MAX_POOLED), cache: file('cache') }))).rejects.toThrow(
    `trained with the text encoder ${card.text.id}`,
  );
});

test('a mistyped path is not looked for on the hub', async () => {
  const { train, file } = await generatedCase();
  const { requests } = await serveHub({ 'owner/toy': TOY });
  for (const text of ['glove', 'glove.6B.txt', 'dta/glove.txt', 'docs/tokens', './a/b', file('tokens')])
    await expect(vtg(train({ text, cache: file('cache') }))).rejects.toThrow(`${text}: no such file or folder.`);
  expect(requests).toEqual([]);
});
