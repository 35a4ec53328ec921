import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { decodeCheckpoint, loadModel } from '@vtg/core';
import { openFeatures, openText } from '@vtg/core/node';
import { f2g } from '@vtg/f2g';
import { describe, expect, test } from 'vitest';
import { createFinder } from '../src/index.js';
import { generatedCase, stopAfterSaves } from './generated-case.js';
import { readLines, spawnVtg, vtg } from './run-vtg.js';

const TINY = ['dim=8', 'heads=2', 'temporalLayers=1', 'evidenceLayers=1', 'minBatches=1'];
const UNLABELLED = { train: null, val: null, text: null };

async function f2gCase(sizes) {
  const made = await generatedCase(sizes);
  const bytes = (run) => readFileSync(made.file(`${run}/model.safetensors`));
  return {
    ...made,
    bytes,
    checkpoint: (run) => decodeCheckpoint(bytes(run)),
    train: ({ set = [], out = 'run', init, ...flags } = {}) =>
      vtg(
        made.train({
          model: 'f2g',
          set: [...TINY, set].flat(),
          out: made.file(out),
          init: init && made.file(init),
          ...flags,
        }),
      ),
    epochs: (run = 'run') => readLines(made.file(`${run}/log.jsonl`)).map(({ stage, epoch }) => `${stage}.${epoch}`),
  };
}

const layersOf = ({ weights }) => [...new Set(Object.keys(weights).map((path) => path.split('.')[0]))];

test('three stages learn generated events, and the answers cite a pool that `score` diagnoses', async () => {
  const { train, predict, file, epochs, bytes } = await f2gCase({ train: 150, val: 8, test: 20 });
  const printed = await train({
    epochs: null,
    set: ['dim=32', 'dropout=0.05', 'stage1.epochs=1', 'stage2.epochs=3', 'stage3.epochs=9', 'stage3.rate=5e-3'],
  });
  expect(printed).toMatch(/Stage 1: .* 150 videos.*rank.*Stage 2: .*coverage.*Stage 3: .* 450 queries.*mIoU/s);
  expect(epochs().slice(0, 5)).toEqual(['1.1', '2.1', '2.2', '2.3', '3.1']);

  await vtg(predict({ out: file('answers.jsonl') }));
  const answers = readLines(file('answers.jsonl'));
  for (const { vid, pred_pool, pred_cited, pred_citations, pred_relevant_windows } of answers) {
    expect(pred_pool).toEqual(answers.find((other) => other.vid === vid).pred_pool);
    expect([pred_pool.length, pred_citations[0][0]]).toEqual([8, pred_cited]);
    expect(pred_citations.map(([, probability]) => probability)).toEqual(
      pred_relevant_windows.map(([, , score]) => score),
    );
  }
  const { stdout } = await spawnVtg([
    'score',
    '--truth',
    file('test.jsonl'),
    '--pred',
    file('answers.jsonl'),
    '--json',
  ]);
  const { diagnostics } = JSON.parse(stdout);
  expect(diagnostics).toMatchObject({
    uncited: 0,
    'Center-AP': expect.any(Number),
    'matched-mIoU': expect.any(Number),
  });
  // Picking one of a video's three events at random would give 33 at most.
  expect(diagnostics['Refined-mIoU']).toBeGreaterThan(60);
  expect(diagnostics['Retrieve@8-mIoU']).toBeGreaterThanOrEqual(diagnostics['Cited-mIoU']);

  await vtg(predict({ out: file('leaderboard.jsonl'), format: 'qvhighlights' }));
  const [{ pred_citations, pred_cited }] = readLines(file('leaderboard.jsonl'));
  expect([pred_citations.length, pred_citations.at(-1), pred_cited]).toEqual([10, null, answers[0].pred_cited]);

  using model = await loadModel(bytes('run'), { models: [f2g], encoders: [await openText(file('glove.txt'))] });
  const video = await (await openFeatures(file('features'))).read(answers[0].vid);
  using built = await model.index(video);
  using opened = await model.index(video, { saved: await built.save() });
  expect((await opened.find(answers[0].query)).moments[0].citation.id).toBe(answers[0].pred_cited);
});

test('--epochs applies to each stage, and stages run one by one end on the same bits', async () => {
  const { train, epochs, checkpoint } = await f2gCase();
  await train({ epochs: 2 });
  expect(epochs()).toEqual(['1.1', '1.2', '2.1', '2.2', '3.1', '3.2']);
  await train({ epochs: 2, stages: 1, text: null, out: 'one' });
  await train({ epochs: 2, stages: 2, text: null, init: 'one', out: 'two' });
  await train({ epochs: 2, init: 'two', out: 'three' });
  expect(epochs('three')).toEqual(['3.1', '3.2']);
  expect(checkpoint('three')).toEqual(checkpoint('run'));
});

test('the first stage needs only features, and the second only spans', async () => {
  const { train, predict, file, checkpoint, epochs, bytes } = await f2gCase();
  expect(await train({ ...UNLABELLED, stages: 1 })).toMatch(/on 13 videos.*pass --init/s);
  expect([checkpoint('run').card.stage, layersOf(checkpoint('run'))]).toEqual([1, ['temporal']]);
  await expect(vtg(predict())).rejects.toThrow('comes from stage 1 of its training');
  await expect(loadModel(bytes('run'), { models: [f2g], encoders: [] })).rejects.toThrow('comes from stage 1');
  expect(await train({ train: null, text: null, stages: 1, out: 'held' })).toMatch('on 12 videos');

  const rows = readLines(file('train.jsonl')).map(
    ({ vid, relevant_windows: [span] }) => `${vid};${span.join(';')}\r\n`,
  );
  writeFileSync(file('events.csv'), `Video;Start;End\r\n${rows.join('')}`);
  await train({
    ...UNLABELLED,
    train: file('events.csv'),
    stages: 2,
    init: 'run',
    out: 'two',
    set: 'freeze=[temporal]',
  });
  expect(layersOf(checkpoint('two'))).toEqual(['temporal', 'proposals']);
  expect(checkpoint('two').weights).toMatchObject(checkpoint('run').weights);

  await train({ init: 'two', out: 'three', set: 'freeze=[temporal, proposals]' });
  expect(checkpoint('three').weights).toMatchObject(checkpoint('two').weights);
  expect(checkpoint('three').card.preprocessing.scale).toEqual(checkpoint('run').card.preprocessing.scale);
  await expect(train({ init: 'two', out: 'deeper', set: 'temporalLayers=2' })).rejects.toThrow(
    'missing temporal.layers.1',
  );

  await train({ init: 'three', out: 'further' });
  expect(epochs('further')).toEqual(['3.1']);
  await train({ init: 'three', out: 'again', stages: 2, text: null, set: 'rate=0' });
  expect(checkpoint('again').weights).toEqual(checkpoint('two').weights);
});

test('a stage may be skipped, and perception learns more slowly in the last', async () => {
  const { train, predict, file, epochs, checkpoint } = await f2gCase();
  writeFileSync(file('config.yaml'), 'stage3: { clip: 5 }\ntrainer: { clip: 2 }\n');
  await train({ stages: '2,3', config: file('config.yaml') });
  expect(epochs()).toEqual(['2.1', '3.1']);
  expect(JSON.parse(readFileSync(file('run/settings.json'), 'utf8'))).toMatchObject({
    stage2: { clip: 2 },
    stage3: { clip: 5, groups: [{ paths: ['temporal', 'proposals'], rateScale: 0.1 }] },
  });
  await train({ preset: 'paper', stages: 3, out: 'paper' });
  expect(epochs('paper')).toEqual(['3.1']);
  expect(['run', 'paper'].map((run) => checkpoint(run).card.skippedStages)).toEqual([[1], [1, 2]]);
  expect(await vtg(predict())).toContain('was trained without some of its stages: 1.');
  const warnings = [];
  // Generated features come from no encoder, so the finder goes on to refuse the model.
  await expect(
    createFinder({
      model: file('run'),
      cache: file('cache'),
      onWarning: (text) => warnings.push(text),
    }),
  ).rejects.toThrow('features');
  expect(warnings).toEqual(['The model was trained without some of its stages: 1.']);
  await train({ init: 'paper', out: 'further' });
  expect(checkpoint('further').card.skippedStages).toEqual([1, 2]);
});

describe('--resume', () => {
  test.each([1, 2, 3, 4, 5])('after save %i ends on the bits of an unbroken run', async (saves) => {
    const { train, bytes, epochs } = await f2gCase();
    await train({ epochs: 2, out: 'whole' });
    const stopping = stopAfterSaves(saves);
    await expect(train({ epochs: 2 })).rejects.toThrow('stopped');
    stopping.mockRestore();
    await train({ epochs: 2, resume: true });
    expect(bytes('run').equals(bytes('whole'))).toBe(true);
    expect(epochs()).toEqual(epochs('whole'));
  });

  test('needs no --init for the stages that had not begun', async () => {
    const { train, bytes, file } = await f2gCase();
    await train({ out: 'first', seed: 1 });
    await train({ init: 'first', stages: '2,3', out: 'whole' });
    const stopping = stopAfterSaves(1);
    await expect(train({ init: 'first', stages: '2,3' })).rejects.toThrow('stopped');
    stopping.mockRestore();
    rmSync(file('first'), { recursive: true });
    await train({ init: 'first', resume: true });
    expect(bytes('run').equals(bytes('whole'))).toBe(true);
  });

  test('lengthens only a stage that no later one has built on, and keeps to its stages', async () => {
    const { train, epochs, file } = await f2gCase();
    await train({ ...UNLABELLED, stages: 1, out: 'one' });
    await train({ ...UNLABELLED, out: 'one', resume: true, epochs: 2 });
    expect(epochs('one')).toEqual(['1.1', '1.2']);

    await train();
    expect(await train({ resume: true, epochs: 2 })).toMatch('Stage 3 now has 2 epochs');
    expect(epochs()).toEqual(['1.1', '2.1', '3.1', '3.2']);
    await expect(train({ resume: true, epochs: 2, stages: 3 })).rejects.toThrow('runs the stages 1,2,3, not 3');
    await expect(train({ resume: true, epochs: 2, set: 'stage1.rate=1' })).rejects.toThrow('stage1.rate was 0.005');
    rmSync(file('run/state.safetensors'));
    await expect(train({ resume: true, epochs: 2 })).rejects.toThrow('state.safetensors is missing');
    await train({ overwrite: true, stages: 3 });
    expect(readdirSync(file('run')).filter((name) => name.startsWith('state'))).toEqual(['state.safetensors']);
  });
});

test.each([
  [{ stages: 4 }, 'the model f2g has the stages 1, 2, 3'],
  [{ stages: '3,1' }, 'It must be rising numbers'],
  [{ text: null }, '--text <name|path> is needed'],
  [{ train: null, stages: 2 }, '--train <file> is needed, to train on spans'],
  [{ set: 'stage3.freeze=[reasonr]' }, 'freeze names "reasonr"'],
  [{ set: 'stage4.rate=1' }, 'unknown setting "stage4.rate"'],
  [{ set: 'views=[middle]' }, 'each view must be one of'],
])('%j is refused before anything is written', async (flags, message) => {
  const { train, file } = await f2gCase();
  await expect(train(flags)).rejects.toThrow(message);
  expect(readdirSync(file('.'))).not.toContain('run');
});
