import { readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { decodeCheckpoint, trainModel } from '@vtg/core';
import { roundToHalf } from '@vtg/core/internal';
import { openFeatures } from '@vtg/core/node';
import { F2G, f2g } from '@vtg/f2g';
import { useFastBackend } from '@vtg/kernels';
import { loadVisionTower, VisionTower } from '@vtg/models';
import { openModelFiles } from '@vtg/models/node';
import { createFinder } from '@vtg/pipeline';
import { extractFeatures, openLanguageModel } from '@vtg/pipeline/node';
import fc from 'fast-check';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { folderWith } from '../../../test/scratch.js';
import { tokenProbe } from '../../core/test/token-probe.js';
import { openTower } from '../src/encoders/node/tower.js';
import { planTokens, splitLevels } from '../src/finder/step-tokens.js';
import { openMedia } from '../src/video/node/media.js';
import { ffmpeg, makeVideo } from './make-video.js';
import { parseLines, toLines, vtg } from './run-vtg.js';
import { canMount, smallDisk } from './small-disk.js';

await useFastBackend();
vi.stubEnv('VTG_CACHE', folderWith());
const modelOf = (family) => join(import.meta.dirname, '../../models/test/fixtures/vlms', family);
const moving = (path, seconds) => ffmpeg(path, ['-f', 'lavfi', '-i', `testsrc2=s=64x48:r=8:d=${seconds}`]);

const videos = folderWith();
const [short, long] = [moving(join(videos, 'short.mp4'), 4.25), moving(join(folderWith(), 'long.mp4'), 20)];
makeVideo(join(videos, 'still.mp4'), [['red', 5]]);

/** It is called once for each step that the tower encodes. */
const encode = vi.spyOn(VisionTower.prototype, 'encode');
afterEach(() => encode.mockClear());
const tokensIn = async (folder, video) => (await (await openFeatures(folder)).read(video)).visualTokens;

/** What the tower gives for a whole video at once. */
async function directTokens(reasoner, { width, height, framesPerStep }) {
  using tower = await loadVisionTower(await openModelFiles(reasoner));
  const media = await openMedia(short);
  const frames = [];
  for await (const pixels of media.frames({ step: 1 / framesPerStep, size: width, height, fit: 'stretch' }))
    frames.push({ pixels, width, height, time: 0 });
  const { grid, values, deepstack } = await tower.encode(frames);
  return { id: tower.id, tokens: { grid, values: roundToHalf(values), deepstack: deepstack.map(roundToHalf) } };
}

const set = (...settings) => settings.flatMap((setting) => ['--set', setting]);
const find = async (video, run) =>
  JSON.parse(/^\{.*\}/ms.exec(await vtg('find', video, 'it', '--model', run, '--json'))[0]);

/** Extracts the two short videos, and gives commands that use their tokens. */
async function extracted(reasoner) {
  const records = ['short', 'still'].map((vid) => ({ qid: vid, vid, query: 'it', relevant_windows: [[1, 3]] }));
  const [queries, features] = [join(folderWith({ 'train.jsonl': toLines(records) }), 'train.jsonl'), folderWith()];
  await vtg('extract', videos, '--reasoner', reasoner, '--step', '1', '--out', features);
  return {
    async train(...flags) {
      const run = join(folderWith(), 'run');
      const small = ['--epochs', '1', ...set('dim=8', 'heads=2', 'minBatches=1')];
      await vtg('train', '--train', queries, '--features', features, '--out', run, small, flags.flat(2));
      return run;
    },
    async expectFindAsPredicted(run) {
      const [predicted] = parseLines(await vtg('predict', run, '--queries', queries, '--features', features));
      const [start, end] = predicted.pred_relevant_windows[0].map((time) => expect.closeTo(time, 1));
      expect((await find(short, run)).moments[0]).toMatchObject({ start, end });
    },
  };
}

describe.each([
  { family: 'smolvlm', width: 25, height: 25, framesPerStep: 1, levels: 1 },
  // Within its processor's 30 tokens, 4 x 6 is the nearest to the picture's shape.
  { family: 'qwen3_vl', width: 36, height: 24, framesPerStep: 2, levels: 3 },
])('$family', (layout) => {
  const reasoner = modelOf(layout.family);

  test("extract states its needs, and writes the tower's tokens at half precision", async () => {
    const out = folderWith();
    const printed = await vtg(
      'extract',
      videos,
      '--reasoner',
      reasoner,
      '--step',
      '1',
      '--no-skip-similar',
      '--out',
      out,
    );
    const { id, tokens } = await directTokens(reasoner, layout);
    expect(await tokensIn(out, 'short')).toEqual(tokens);
    expect(JSON.parse(readFileSync(join(out, 'features.json'), 'utf8'))).toEqual({
      version: 2,
      encoder: id,
      source: { model: basename(reasoner), reads: 'frames', tower: true },
      step: 1,
    });
    const { size } = statSync(join(out, 'short.safetensors'));
    const tokenBytes = 2 * layout.levels * tokens.values.length;
    expect(size - tokenBytes).toBeLessThan(600);
    const [, stated] =
      /^Videos to encode: 2, with 10 clips. They need ([\d.]+) kB of disk space, and about \d+ s\./.exec(printed);
    expect(stated * 1000).toBeCloseTo(2 * (tokenBytes + 8192), -2);

    encode.mockClear();
    expect(await vtg('extract', videos, '--out', out)).toMatch(/^Videos written to .*: 0; already there: 2/);
    expect(encode).not.toHaveBeenCalled();
  });

  test('a still picture is encoded once, and a stopped run goes on to the same file', async () => {
    const [whole, out] = [folderWith(), folderWith()];
    await extractFeatures([join(videos, 'still.mp4'), long], { reasoner, step: 1, out: whole });
    expect(encode).toHaveBeenCalledTimes(1 + 20);
    const stop = new AbortController();
    const onProgress = ({ done }) => done >= 8 && stop.abort();
    await expect(extractFeatures([long], { reasoner, step: 1, out, onProgress, signal: stop.signal })).rejects.toThrow(
      'aborted',
    );
    encode.mockClear();
    await extractFeatures([long], { reasoner, out });
    expect(encode).toHaveBeenCalledTimes(12);
    expect(readFileSync(join(out, 'long.safetensors'))).toEqual(readFileSync(join(whole, 'long.safetensors')));
  });

  test('a finder runs the tower once a video, and its index holds the tokens', async () => {
    const out = folderWith();
    await extractFeatures([short, long], { reasoner, step: 1, out });
    const { definition, seen } = tokenProbe();
    using text = await openLanguageModel(reasoner);
    const [train, val] = ['long', 'short'].map((id) => [
      { id, video: id, query: 'it', spans: [{ start: 1, end: 2 }], origin: id },
    ]);
    const { model } = await trainModel({ definition, inputs: { features: await openFeatures(out), text, train, val } });
    const finder = await createFinder({ model: await model.save(), definition, text: reasoner, cache: folderWith() });
    const { values, deepstack } = await tokensIn(out, 'long');
    const firsts = [...values.filter((_, at) => at % (values.length / 20) === 0)];

    encode.mockClear();
    seen.videos.length = 0;
    const fresh = await finder.index(long);
    for (const index of [fresh, await finder.index(long), await finder.open(fresh.toBytes())]) {
      expect((await index.find('it'))[0].start).toBe(firsts.indexOf(Math.max(...firsts)));
      index.dispose();
    }
    expect(encode).toHaveBeenCalledTimes(20);
    expect(Math.max(...seen.videos.map(({ steps }) => steps))).toBe(6);
    const lastWindow = (level) => level.subarray((14 * level.length) / 20);
    expect(seen.videos.at(-1).visualTokens).toMatchObject({
      values: lastWindow(values),
      deepstack: deepstack.map(lastWindow),
    });
    await expect((await createFinder()).open(fresh.toBytes())).rejects.toThrow('which only a trained model searches');
    await finder.dispose();
  });

  test('extract, train and find work with F2G, and a video that passes the context is searched in windows', async () => {
    const job = await extracted(reasoner);
    const flags = ['--model', 'f2g', '--reasoner', reasoner, set('poolSize=2', 'evidenceTokens=1', 'maxTokens=16')];
    await expect(job.train(flags, set('maxSteps=40'))).rejects.toThrow("the model's context length is 1024");
    const run = await job.train(flags, set('maxSteps=5', 'stage3.leadIn=1'));
    const { options } = decodeCheckpoint(readFileSync(join(run, 'model.safetensors'))).card;
    expect(options).toMatchObject({ reasoner: 'language', ...f2g.presets['vision-language'].model });
    await job.expectFindAsPredicted(run);
    await job.train('--model', 'f2g', '--reasoner', reasoner, '--init', run, set('stage3.leadIn=0'));
    const other = modelOf(layout.family === 'smolvlm' ? 'qwen3_vl' : 'smolvlm');
    await expect(createFinder({ model: run, text: other })).rejects.toThrow('was trained with the text encoder');

    using index = vi.spyOn(F2G.prototype, 'index');
    encode.mockClear();
    const { moments } = await find(moving(join(folderWith(), 'longer.mp4'), 40), run);
    expect(encode).toHaveBeenCalledTimes(40);
    expect(new Set(index.mock.calls.map(([{ steps }]) => steps))).toEqual(new Set([5]));
    expect(index.mock.calls.length).toBeGreaterThan(40 / 5);
    expect(moments).toHaveLength(5);
    for (const { start, end } of moments) expect(0 <= start && start < end && end <= 40).toBe(true);
  });
});

test("the mean of the tokens trains F2G's earlier stages, and any other model", async () => {
  const reasoner = modelOf('smolvlm');
  const { train, expectFindAsPredicted } = await extracted(reasoner);
  const early = await train('--model', 'f2g', '--stages', '1,2', set('poolSize=2', 'evidenceTokens=1'));
  const settings = set('maxSteps=5', 'maxTokens=16', 'stage3.leadIn=1');
  await expectFindAsPredicted(await train('--model', 'f2g', '--reasoner', reasoner, '--init', early, settings));
  const glove = join(folderWith({ 'glove.txt': 'it 1 2\nthe 3 4\n' }), 'glove.txt');
  await expectFindAsPredicted(await train('--model', 'vslnet', '--text', glove));
});

describe('faults', () => {
  const reasoner = modelOf('smolvlm');

  test('a broken video is passed over, and left out of the estimate', async () => {
    const broken = join(folderWith({ 'broken.mp4': 'no video' }), 'broken.mp4');
    const onEstimate = vi.fn();
    const { written, failed } = await extractFeatures([broken, short], { reasoner, out: folderWith(), onEstimate });
    expect([written, failed.map(({ message }) => message)]).toEqual([1, [expect.stringContaining('broken.mp4: ')]]);
    expect(onEstimate.mock.calls).toMatchObject([[{ videos: 1, clips: 3 }]]);
  });

  test.runIf(canMount)('a disk with no room is refused before any frame is encoded', async () => {
    const out = smallDisk('32k').path;
    await expect(extractFeatures([long], { reasoner, step: 0.25, out })).rejects.toThrow(
      /the visual tokens need 38.9 kB, and the disk has [\d.]+ kB free/,
    );
    expect(encode).not.toHaveBeenCalled();
    expect(await extractFeatures([long], { reasoner, step: 10, out })).toMatchObject({ written: 1 });
  });

  test('tokens that overflow half precision are not written', async () => {
    const out = folderWith();
    encode.mockResolvedValueOnce({ values: new Float32Array(16 * 12).fill(1e5), deepstack: [] });
    const { failed } = await extractFeatures([short], { reasoner, out });
    expect(failed[0].message).toMatch(/short.mp4: .* a value is 100000, and half precision holds at most/);
    expect(readdirSync(out)).toEqual(['features.json']);
  });

  test('a video with too many tokens is refused before it is decoded', async () => {
    const tower = { ...(await openTower(reasoner, {})), dim: 1e7 };
    const time = { steps: 7, step: 1, duration: 7 };
    expect(() => planTokens({ picture: { width: 4, height: 3 } }, tower, time)).toThrow(
      '2.2 GB, and the limit is 2 GB',
    );
  });

  test('tokens that name no tower are refused by their width, before the first stage', async () => {
    const out = folderWith();
    await extractFeatures([short], { reasoner: modelOf('qwen3_vl'), out });
    rmSync(join(out, 'features.json'));
    const { definition, seen } = tokenProbe();
    using text = await openLanguageModel(reasoner);
    const train = [{ id: 'a', video: 'short', query: 'it', spans: [{ start: 1, end: 2 }], origin: 'a' }];
    const inputs = { features: await openFeatures(out), text, train, val: train };
    await expect(trainModel({ definition, inputs })).rejects.toThrow('but these are 14 wide, not 12. Make them with');
    expect(seen.early).toEqual([]);
  });

  test('a folder takes one tower, and a reasoner must have one', async () => {
    const out = folderWith();
    await extractFeatures([short], { reasoner, out });
    await expect(extractFeatures([short], { reasoner: modelOf('qwen3_vl'), out })).rejects.toThrow(
      /holds features from smolvlm@.* would be from qwen3_vl@/,
    );
    await expect(extractFeatures([short], { reasoner: modelOf('../decoders/llama'), out })).rejects.toThrow(
      'the architecture "llama" is not supported for video',
    );
  });
});

test('levels are split in place', () => {
  const size = fc.integer({ min: 1, max: 7 });
  fc.assert(
    fc.property(size, size, (steps, levels) => {
      const values = Float32Array.from({ length: 2 * steps * levels }, (_, at) => at);
      const expected = Array.from({ length: levels }, (_, level) =>
        values.filter((at) => (at >> 1) % levels === level),
      );
      expect(splitLevels(values, steps, levels)).toEqual(expected);
    }),
  );
});
