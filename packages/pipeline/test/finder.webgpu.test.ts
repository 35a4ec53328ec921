import { join } from 'node:path';
import * as tf from '@tensorflow/tfjs';
import { useWebGpu } from '@vtg/kernels/webgpu';
import { createFinder } from '@vtg/pipeline';
import { expect, onTestFinished, test, vi } from 'vitest';
import { expectClose } from '../../../test/close.js';
import { folderWith } from '../../../test/scratch.js';
import { launcherOf } from '../../kernels/src/gpu/install.js';
import { TINY_BERT } from '../../models/test/tiny-encoders.js';
import { createFinder as createInBrowser } from '../src/browser.js';
import { vtg } from './run-vtg.js';
import { version1 } from './version-1.js';

const SUBTITLES = '1\n00:00:00,000 --> 00:00:04,000\nthe door\n\n2\n00:00:04,000 --> 00:00:10,000\na book\n';
const subtitles = join(folderWith({ 'talk.srt': SUBTITLES }), 'talk.srt');
const { file } = version1();

async function finderOf(options) {
  const onWarning = vi.fn();
  const finder = await createFinder({ dtype: 'f32', threads: 1, cache: folderWith(), onWarning, ...options });
  onTestFinished(() => finder.dispose());
  return { finder, warnings: () => onWarning.mock.calls.flat() };
}

const scoresOf = async (video, query) => [...(await video.search(query)).saliency.scores];

const loseDevice = () => tf.backend().device.destroy();

test.each([
  ['with no training', { text: TINY_BERT }],
  ['with a trained model', { model: file('vslnet-words.safetensors') }],
])("a finder %s gives the CPU's answers, also from an index whose device is then lost", async (_, options) => {
  const onCpu = await (await finderOf({ ...options, device: 'cpu' })).finder.index(subtitles);
  expect(tf.getBackend()).toBe('wasm');
  const queries = ['book', 'door', 'a door'];
  const expected = await Promise.all(queries.map((query) => scoresOf(onCpu, query)));

  const { finder, warnings } = await finderOf({ ...options, device: 'webgpu' });
  using video = await finder.index(subtitles);
  expectClose(await scoresOf(video, queries[0]), expected[0]);
  expect([tf.getBackend(), warnings()]).toEqual(['webgpu', []]);

  loseDevice();
  const after = await Promise.all(queries.slice(1).map((query) => scoresOf(video, query)));
  expectClose(after.flat(), expected.slice(1).flat());
  expect(tf.getBackend()).toBe('wasm');
  expect(warnings()).toEqual([
    expect.stringMatching(/^The finder goes on with the CPU\. The WebGPU device failed.*lost/),
  ]);
});

test('indexing goes on with the CPU after a tensor that is too large, and so does a second finder', async () => {
  const [first, second] = [await finderOf({ text: TINY_BERT, device: 'webgpu' }), await finderOf({ text: TINY_BERT })];
  const early = await second.finder.index(subtitles);
  const { runtime } = launcherOf(tf.backend());
  const { mostBytes } = runtime;
  onTestFinished(() => Object.assign(runtime, { mostBytes }));
  runtime.mostBytes = 16;
  const late = await first.finder.index(subtitles);
  expectClose(await scoresOf(late, 'book'), await scoresOf(early, 'book'));
  expect(first.warnings()).toEqual([expect.stringMatching(/goes on with the CPU.*this WebGPU device allows/)]);
  expect(second.warnings()).toEqual(['The finder goes on with the CPU. WebGPU is no longer the active backend.']);
});

test('a fault of the input leaves the finder on the GPU', async () => {
  const { finder, warnings } = await finderOf({ text: TINY_BERT, device: 'webgpu' });
  await expect(finder.index({ cues: [] })).rejects.toThrow('there is nothing to search');
  expect([tf.getBackend(), warnings()]).toEqual(['webgpu', []]);
  await expect(createFinder({ device: 'cuda' })).rejects.toThrow('device must be auto, cpu or webgpu, but is "cuda".');
});

test('vtg find --backend names what runs', async () => {
  const find = (backend) =>
    vtg('find', subtitles, 'book', [
      '--text',
      TINY_BERT,
      '--cache',
      folderWith(),
      '--threads',
      '1',
      '--backend',
      backend,
    ]);
  expect(await find('wasm')).toMatch(/^Using wasm .*kernels/);
  expect(await find('webgpu')).toMatch(/^Using WebGPU on/);
  expect(tf.getBackend()).toBe('webgpu');
});

test.each([
  ['a browser takes a hardware adapter', createInBrowser, { vendor: 'nvidia' }, 'webgpu'],
  ['a browser leaves a software adapter', createInBrowser, { isFallbackAdapter: true }, undefined],
  ['Node leaves a hardware adapter', createFinder, { vendor: 'nvidia' }, undefined],
])('by default, %s', async (_, create, info, backend) => {
  await useWebGpu();
  tf.engine().backendName = undefined;
  const offer = vi.spyOn(GPU.prototype, 'requestAdapter').mockResolvedValue({ info });
  onTestFinished(() => offer.mockRestore());
  await (await create()).dispose();
  expect(tf.getBackend()).toBe(backend);
});
