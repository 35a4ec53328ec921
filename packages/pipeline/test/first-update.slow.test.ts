import { builtInModels } from '@vtg/pipeline';
import { expect, test } from 'vitest';
import { folderWith } from '../../../test/scratch.js';
import { toBytes } from '../../models/test/memory-files.js';
import { tinyFiles } from '../../models/test/tiny-decoders.js';
import { generatedCase } from './generated-case.js';
import { vtg } from './run-vtg.js';

const ALARM = /.*first update.*/g;
const LANGUAGE = ['poolSize=3', 'videoTokens=4', 'rank=4', 'stage3.leadIn=1'];

const presetsOf = ({ presets = {}, languageModelPreset, videoLanguageModelPreset }) =>
  Object.keys(presets).filter((name) => ![languageModelPreset, videoLanguageModelPreset].includes(name));

test.each([
  ...builtInModels.flatMap((model) => [null, ...presetsOf(model)].map((preset) => [model.kind, { preset }])),
  ['vslnet', { 'video-blind': true }],
  ['hero', { set: ['base=emb'] }],
  ['hero', { set: ['hem=false'] }],
  ['f2g', { set: ['cite=false'] }],
  ['f2g', { set: ['evidenceTokens=0'] }],
  ['f2g', { set: ['target=pooled'] }],
  ['f2g', { reasoner: true }],
  ['f2g', { reasoner: true, preset: 'paper' }],
  ['f2g', { reasoner: true, set: ['citation=evidence'] }],
  ['f2g', { reasoner: true, set: ['cite=false'] }],
  ['f2g', { reasoner: true, set: ['showPool=false'] }],
])('%s with %j raises no false alarm', async (model, { set = [], reasoner, ...flags }) => {
  const { train } = await generatedCase({ train: 2, val: 1 });
  const files = Object.entries(tinyFiles('qwen2')).map(([name, contents]) => [name, toBytes(contents)]);
  const language = reasoner && { text: null, reasoner: folderWith(Object.fromEntries(files)) };
  const tiny = ['dim=8', 'heads=2', 'minBatches=1', 'maxSteps=16', ...(reasoner ? LANGUAGE : [])];
  const printed = await vtg(train({ model, ...flags, ...language, set: [...tiny, ...set] }));
  expect([printed.includes('Kept epoch 1'), printed.match(ALARM)]).toEqual([true, null]);
});

test('F2G on a vision-language model raises no false alarm', async () => {
  const { train, toVisualTokens } = await generatedCase({ train: 2, val: 1 });
  const set = ['dim=8', 'heads=2', 'minBatches=1', 'maxSteps=8', ...LANGUAGE];
  const printed = await vtg(train({ model: 'f2g', text: null, reasoner: await toVisualTokens(), set }));
  expect([printed.includes('Kept epoch 1'), printed.match(ALARM)]).toEqual([true, null]);
});

test("the command warns of a model's idle weights", async () => {
  const { train } = await generatedCase({ train: 2, val: 1 });
  const source = `import { Linear, vslnet } from '@vtg/core';
    const create = (options) => Object.assign(vslnet.create(options), { spare: new Linear({ inputDim: 2, outputDim: 2 }) });
    export default { ...vslnet, create };`;
  const printed = await vtg(train({ model: `${folderWith({ 'model.mjs': source })}/model.mjs`, set: 'dim=8' }));
  expect(printed.match(ALARM)).toEqual([expect.stringContaining('no gradient in the first update: spare.')]);
});
