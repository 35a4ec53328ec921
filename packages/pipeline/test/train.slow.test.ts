import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { decodeCheckpoint, decodeTrainerState, encodeTrainerState } from '@vtg/core';
import { describe, expect, test } from 'vitest';
import { generatedCase } from './generated-case.js';
import { parseLines, readLines, vtg } from './run-vtg.js';

const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));

test('a run keeps its checkpoint, its state, its log and its resolved settings', async () => {
  const { train, file } = await generatedCase();
  expect(await vtg(train({ epochs: 2 }))).toMatch(/Epoch 1\/2 .* left\n/);
  expect(readdirSync(file('run'))).toEqual([
    'events.out.tfevents.vtg',
    'log.jsonl',
    'model.safetensors',
    'run-flags.json',
    'run-places.json',
    'run.json',
    'settings.json',
    'state.safetensors',
  ]);
  expect(readLines(file('run/log.jsonl'))).toMatchObject(
    [1, 2].map((epoch) => ({ epoch, validation: { mIoU: expect.any(Number) } })),
  );
  expect(readJson(file('run/settings.json'))).toMatchObject({
    model: { dim: 8, dropout: 0.2 },
    data: { maxSteps: 128 },
    trainer: { epochs: 2 },
  });

  await vtg(train({ model: 'vslnet', out: file('again'), epochs: null, config: file('run/settings.json') }));
  expect(readFileSync(file('again/model.safetensors')).equals(readFileSync(file('run/model.safetensors')))).toBe(true);
});

describe('settings', () => {
  test('flags win over --set, that over the config file, and that over the preset', async () => {
    const { train, file } = await generatedCase();
    writeFileSync(file('config.yaml'), 'trainer:\r\n  rate: 1e-3\r\n  clip: 3\r\n  seed: 5\r\ndata.batchSize: 7\r\n');
    const set = ['trainer.clip=2', 'seed=6', 'groups=[{paths: [video], rateScale: 0.1}]'];
    await vtg(train({ preset: 'paper', config: file('config.yaml'), set, seed: 7 }));
    expect(readJson(file('run/settings.json'))).toMatchObject({
      model: { positions: 'learned' },
      data: { batchSize: 7, normalize: 'none' },
      trainer: { rate: 1e-3, clip: 2, seed: 7, epsilon: 1e-6, groups: [{ paths: ['video'], rateScale: 0.1 }] },
    });
  });

  test.each([
    [{ set: 'trainer.lr=1' }, '--set trainer.lr=1: unknown setting "trainer.lr". The settings are: trainer.epochs'],
    [{ set: '__proto__.x=1' }, 'unknown setting'],
    [{ set: 'rate' }, 'it must be key=value'],
    [{ set: 'rate=fast' }, /--set rate=fast: .*rate: Invalid input/],
    [{ set: 'dim=wide' }, 'dim must be a number, but is "wide"'],
    [{ set: 'heads=3' }, 'does not split into 3 heads'],
    [{ set: 'dim=100000' }, 'vslnet has more than 250 million parameters'],
    [{ set: 'convolutions=10000000' }, 'vslnet has more than 10,000 weight tensors'],
    [{ set: 'select=MAP' }, 'trainer.select must be one of'],
    [{ set: 'freeze=[vido]' }, 'freeze names "vido"'],
    [{ preset: 'best' }, 'has no preset "best". It has: paper'],
    [{ model: 'vsl' }, 'neither a file nor one of: vslnet'],
    [{ stages: 1 }, 'the model vslnet has no stages'],
    [{ epochs: 0 }, 'whole number of at least 1'],
    [{ step: [1, 2] }, 'Give --step once'],
  ])('%j is refused', async (flags, message) => {
    const { train, file } = await generatedCase();
    await expect(vtg(train(flags))).rejects.toThrow(message);
    expect(existsSync(file('run/run.json'))).toBe(false);
  });

  test.each([
    ['{"model": {"depth": 2}}', 'config.json: unknown setting "model.depth"'],
    ['{"model": {"dim": "wide"}}', /config.json: .*dim must be a number/],
    ['{"trainer": {"rate": -1}}', /config.json: .*rate: Too small/],
    ['{"optimizer": {}}', 'unknown setting "optimizer"'],
    ['{"data": 3}', 'the section data must hold keys and values'],
    ['[1]', 'it must hold the sections'],
    ['{"data": {', /config.json: .* line 1/],
  ])('a config file of %s is refused', async (text, message) => {
    const { train, file } = await generatedCase();
    writeFileSync(file('config.json'), text);
    await expect(vtg(train({ config: file('config.json') }))).rejects.toThrow(message);
  });
});

describe('bad input stops a run before it writes anything', () => {
  const features = 'features/train-1.safetensors';
  test.each([
    [
      'a missing file',
      ({ file }) => rmSync(file(features)),
      /train.jsonl, line 4: .*features has no features for video "train-1"/,
    ],
    [
      'a truncated file',
      ({ file }) => truncateSync(file(features), 200),
      /train.jsonl, line 4: .*train-1.safetensors: the file is truncated/,
    ],
    [
      'a wrong width',
      ({ writeArray }) => writeArray(features, [9, 5]),
      /line 4: .*train-1.safetensors: the width is 5, but .* has 32/,
    ],
    [
      'NaN',
      ({ writeArray }) => writeArray('features/val-1.safetensors', [9, 32], Number.NaN),
      /val.jsonl, line 4: .*row 0, column 0 is NaN/,
    ],
    [
      'a value too large to compute with',
      ({ writeArray }) => writeArray(features, [9, 32], 1e20),
      /line 4: .*train-1.safetensors: row 0, column 0 is 1.00e\+20, and the limit is ±1e\+9/,
    ],
    [
      'a wrong step',
      ({ file }) => writeFileSync(file('features/features.json'), '{"version": 1, "step": 2}'),
      /train.jsonl, line \d+: .* for 10 of 10 videos. A step of 1 s would fit/,
    ],
    [
      'an empty query',
      ({ edit }) => edit('train.jsonl', { 5: { query: ' ' } }),
      /train.jsonl, line 5: .*(empty|blank)/,
    ],
    ['a duplicate qid', ({ edit }) => edit('train.jsonl', { 5: { qid: 0 } }), /train.jsonl, line 5: duplicate qid 0/],
    [
      'a query past the limit',
      ({ edit }) => edit('val.jsonl', { 2: { query: 'the '.repeat(129) } }),
      /val.jsonl, line 2: the query has 129 tokens/,
    ],
    ['no word vectors', ({ file }) => rmSync(file('glove.txt')), /glove.txt: no such file/],
  ])('%s', async (_, spoil, message) => {
    const data = await generatedCase();
    spoil(data);
    await expect(vtg(data.train())).rejects.toThrow(message);
    expect(existsSync(data.file('run'))).toBe(false);
  });
});

test('odd spans are counted, and one-step videos, whole-video spans and unknown words work', async () => {
  const { train, predict, file, edit, writeArray } = await generatedCase();
  writeArray('features/short.safetensors', [1, 32]);
  edit('train.jsonl', {
    1: { relevant_windows: [[0, 999]] },
    2: { relevant_windows: [[5, 2]] },
    3: { query: 'Xyzzy plugh' },
    4: { vid: 'short', duration: 0.7, relevant_windows: [[0, 0.7]] },
  });
  const printed = await vtg(train());
  expect(printed).toContain('1 clipped to the video, 1 reversed and skipped');
  expect(printed).toContain('no word that the text encoder knows: 1');
  expect(printed).toContain('on 29 queries');
  const lines = parseLines((await vtg(predict({ queries: file('train.jsonl') }))).replace(/^[^{].*\n/gm, ''));
  expect(lines[3].pred_relevant_windows).toEqual([[0, 0.7, 1]]);
});

test('without --val, a tenth of the videos is held out', async () => {
  const { train } = await generatedCase({ train: 20 });
  expect(await vtg(train({ val: null }))).toMatch(
    /2 of its 20 videos are held out[\s\S]*on 54 queries, validating on 6/,
  );
});

test('a run is replaced only when asked, and only by one that starts', async () => {
  const { train, file } = await generatedCase();
  await vtg(train());
  writeFileSync(file('run/notes.txt'), 'mine');
  const checkpoint = () => readFileSync(file('run/model.safetensors'), 'base64');
  const first = checkpoint();
  await expect(vtg(train({ seed: 1 }))).rejects.toThrow(
    'Pass --resume to go on with that run; --overwrite replaces it',
  );
  await expect(vtg(train({ set: 'freeze=[none]' }), '--overwrite')).rejects.toThrow('freeze names');
  await expect(vtg(train({ init: file('run') }), '--overwrite')).rejects.toThrow('the same run');
  const diverging = ['saveEvery=0', 'rate=1e30'];
  await expect(vtg(train({ set: diverging }), '--overwrite')).rejects.toThrow('Training stopped');
  expect(checkpoint()).toBe(first);
  await vtg(train({ seed: 1 }), '--overwrite');
  expect(checkpoint()).not.toBe(first);
  expect(existsSync(file('run/notes.txt'))).toBe(true);
});

test('--resume refuses other settings and other data, and may add epochs', async () => {
  const { train, file, edit, writeArray } = await generatedCase();
  expect(await vtg(train(), '--resume')).toContain('holds no run yet');
  await expect(vtg(train({ set: 'rate=0.5' }), '--resume')).rejects.toThrow(/trainer.rate was .*, and is now 0.5/);
  expect(await vtg(train({ epochs: null }), '--resume')).toContain('Kept epoch 1');
  await vtg(train({ epochs: 2 }), '--resume');
  expect(readLines(file('run/log.jsonl'))).toHaveLength(2);
  const original = readFileSync(file('features/train-0.safetensors'));
  writeArray('features/train-0.safetensors', [readLines(file('train.jsonl'))[0].duration, 32]);
  await expect(vtg(train({ epochs: 2 }), '--resume')).rejects.toThrow('began with other features');
  writeFileSync(file('features/train-0.safetensors'), original);
  edit('train.jsonl', { 1: { query: 'the box' } });
  await expect(vtg(train({ epochs: 2 }), '--resume')).rejects.toThrow('began with other queries');
});

test("--init starts from another run's weights, options and normalisation", async () => {
  const { train, file } = await generatedCase();
  await vtg(train());
  const flags = { model: 'vslnet', init: file('run'), train: file('test.jsonl'), out: file('tuned') };
  await expect(vtg(train({ ...flags, set: 'dim=4' }))).rejects.toThrow(/model.safetensors: The weights do not fit/);
  await vtg(train({ ...flags, set: 'rate=0' }));
  const [before, after] = ['run', 'tuned'].map((run) =>
    decodeCheckpoint(readFileSync(file(`${run}/model.safetensors`))),
  );
  expect(after.weights).toEqual(before.weights);
  expect(after.card.preprocessing).toEqual(before.card.preprocessing);
});

test('a diverged run names its batch and keeps its last checkpoint', async () => {
  const { train, file } = await generatedCase();
  await vtg(train());
  const before = readFileSync(file('run/model.safetensors'));
  const state = decodeTrainerState(readFileSync(file('run/state.safetensors')));
  for (const { values } of Object.values(state.weights)) values.fill(1e30);
  writeFileSync(file('run/state.safetensors'), encodeTrainerState(state));
  await expect(vtg(train({ epochs: 3 }), '--resume')).rejects.toThrow(
    /Training stopped in epoch 2, at batch 1: the .* on queries \d+, \d+/,
  );
  expect(readFileSync(file('run/model.safetensors')).equals(before)).toBe(true);
});

test('joined features and token features train and predict', async () => {
  const { train, predict, file, edit, writeArray } = await generatedCase();
  for (const name of ['audio', 'tokens']) mkdirSync(file(name));
  for (const { qid, vid, duration } of ['train', 'val', 'test'].flatMap((split) => readLines(file(`${split}.jsonl`)))) {
    writeArray(`audio/${vid}.safetensors`, [2 * duration, 3]);
    writeArray(`tokens/qid${qid}.safetensors`, [1 + (qid % 3), 5], qid);
  }
  const features = [file('features'), file('audio')];
  await vtg(train({ features, text: file('tokens') }));
  expect(decodeCheckpoint(readFileSync(file('run/model.safetensors'))).card).toMatchObject({
    video: { dim: 35 },
    text: { dim: 5 },
  });
  expect(parseLines(await vtg(predict({ features })))).toHaveLength(6);
  await expect(vtg(predict())).rejects.toThrow('trained on features from generated + ?');

  rmSync(file('features/features.json'));
  await expect(vtg(predict({ features: features.toReversed() }))).rejects.toThrow(
    'the width is 3, but the model needs 32',
  );
  await expect(vtg(predict({ features, step: [1, 0.1] }))).rejects.toThrow('2 of 2 videos. A step of 0.5 s would fit');
  for (const split of ['test', 'val']) edit(`${split}.jsonl`, { 2: { qid: 0, query: 'another sentence' } });
  await expect(vtg(predict({ features }))).rejects.toThrow(
    'test.jsonl, line 2: qid 0 is also the ID of another sentence',
  );
  await expect(vtg(train({ text: file('tokens'), out: file('other') }))).rejects.toThrow(
    'val.jsonl, line 2: qid 0 is also',
  );
});
