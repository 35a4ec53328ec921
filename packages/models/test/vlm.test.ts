import * as tf from '@tensorflow/tfjs';
import { useFastBackend } from '@vtg/kernels';
import { generate, loadVideoLanguageModel, loadVisionTower } from '@vtg/models';
import { beforeAll, describe, expect, test } from 'vitest';
import { inWords } from '../src/text/number-words.js';
import { sourceOf } from './memory-files.js';
import { FAMILIES, framesOf, referenceIn, tinyVlmFiles } from './tiny-vlms.js';

beforeAll(() => useFastBackend());

const fault = (code, message) => expect.objectContaining({ code, message: expect.stringContaining(message) });
const referenceOf = (family) => referenceIn(tinyVlmFiles(family)['expected.safetensors']);

/** A model's files, with some keys of its `config.json` replaced, or some keys of a part of it. */
function withConfig(family, changes, part) {
  const files = tinyVlmFiles(family);
  const config = files['config.json'];
  return { ...files, 'config.json': { ...config, ...(part ? { [part]: { ...config[part], ...changes } } : changes) } };
}

describe.each(FAMILIES)('%s', (family) => {
  const files = tinyVlmFiles(family);
  const frames = framesOf(referenceOf(family));
  let [tower, model, video] = [];

  beforeAll(async () => {
    [tower, model] = [await loadVisionTower(sourceOf(files)), await loadVideoLanguageModel(sourceOf(files))];
    video = await tower.encode(frames);
  });

  test('frames may arrive one by one, in one buffer, until a signal stops them', async () => {
    const pixels = new Uint8Array(frames[0].pixels.length);
    async function* arriving(afterEach) {
      for (const frame of frames) {
        pixels.set(frame.pixels);
        yield { ...frame, pixels };
        afterEach?.();
      }
    }
    expect(await tower.encode(arriving())).toEqual(video);
    const stopper = new AbortController();
    const stopping = arriving(() => stopper.abort(new Error('Enough.')));
    await expect(tower.encode(stopping, stopper)).rejects.toThrow('Enough.');
  });

  test('frames that cannot be used are refused, and nothing leaks', async () => {
    const before = tf.memory().numTensors;
    const [first, second] = frames;
    for (const [given, message] of [
      [[], 'there are no frames'],
      [[{ ...first, width: 7 }], 'Scale it to frameSize()'],
      [[first, { ...second, pixels: new Uint8Array(4) }], `must have ${first.pixels.length} RGB bytes, but has 4`],
      [[second, first], 'in order, but 0 follows 0.5'],
      [[{ ...first, time: undefined }], 'undefined comes first'],
      [[{ ...first, time: -1 }], '-1 comes first'],
    ])
      await expect(tower.encode(given)).rejects.toThrow(fault('INVALID_ARGUMENT', message));
    expect(tf.memory().numTensors).toBe(before);
  });

  test("a user's text stays plain among the markers", () => {
    const prompt = model.prompt(video);
    const special = (tokens) => tokens.filter((token) => !model.chat.isPlain(token));
    const text = files['tokenizer.json'].added_tokens
      .map(({ content }) => content)
      .join(' {{ 1 }} $& \u0000user\u0000');
    expect(special(prompt.ask(text))).toEqual(special(prompt.ask('')));
    expect(model.chat.decode(prompt.ask(text))).toContain(text);
  });

  test('tokens from another tower are refused, but not those of another type of weights', async () => {
    const weights = files['model.safetensors'].slice();
    weights[weights.length - 4] ^= 1;
    for (const other of [
      { ...files, 'model.safetensors': weights },
      { ...files, 'processor_config.json': { video_processor: { image_mean: 0.1 } } },
      withConfig(family, { hidden_act: 'relu' }, 'vision_config'),
    ]) {
      using stranger = await loadVisionTower(sourceOf(other));
      const tokens = await stranger.encode(frames);
      const message = `from the tower ${stranger.id}, and this model's is ${tower.id}`;
      expect(() => model.prompt(tokens)).toThrow(fault('MISMATCH', message));
    }
    using exact = await loadVisionTower(sourceOf(files), { dtype: 'f32' });
    expect(exact.id).toBe(model.towerId);
  });

  test('tokens whose parts disagree are refused', () => {
    const [T, S, D] = video.shape;
    for (const [changes, message] of [
      [{ values: video.values.subarray(1) }, `come with ${T * S * D - 1} values`],
      [{ shape: [T, S * 2, D / 2] }, `the decoder's width, ${D}`],
      [{ shape: [0, S, D] }, 'are empty'],
      [{ grid: [1, 1] }, 'a grid of 1 x 1'],
      [{ times: [0] }, 'come with 1 times'],
      [{ times: video.times.toReversed() }, 'in order'],
      [{ deepstack: [video.values] }, 'DeepStack features, but there are 1'],
    ])
      expect(() => model.prompt({ ...video, ...changes })).toThrow(message);
    expect(() => model.prompt(video, { duration: Number.NaN })).toThrow(fault('INVALID_ARGUMENT', 'duration'));
    const { inputIds, videos } = model.prompt({ ...video, deepstack: [] });
    expect(() => model.decoder.forward({ inputIds: inputIds.slice(0, -2), videos })).toThrow('or pass the');
    expect(() => model.decoder.forward({ inputIds, videos: [...videos, ...videos] })).toThrow('overlap others');
  });

  test('a prompt may fill the context, and one past it is refused with the numbers', async () => {
    const prompt = model.prompt(video);
    const [length, room] = [prompt.inputIds.length, 1024 - prompt.inputIds.length - prompt.ask('x').length + 1];
    const inputIds = [...prompt.inputIds, ...prompt.ask('x'.repeat(room))];
    expect(await generate(model.decoder, { inputIds, videos: prompt.videos })).toHaveLength(1);
    const parts = `${length} for the video's ${video.shape[0]} steps and ${1025 - length} for the text`;
    expect(() => prompt.ask('x'.repeat(room + 1))).toThrow(
      fault('TOO_LARGE', `the prompt has 1025 tokens (${parts}), and the model's context length is 1024.`),
    );
    const long = await tower.encode(new Array(100).fill(frames[0]));
    expect(() => model.prompt(long)).toThrow(fault('TOO_LARGE', `for the video's ${long.shape[0]} steps)`));
    await expect(generate(model.decoder, { inputIds, maxTokens: 0 })).rejects.toThrow('maxTokens must be');
  });
});

test('SmolVLM2 counts its frames in the words of num2words', () => {
  const { words } = referenceOf('smolvlm');
  expect(Object.keys(words).map(Number).map(inWords)).toEqual(Object.values(words));
});

test("Qwen3-VL sizes its frames as Transformers does, and a video's frames are of one size", async () => {
  using tower = await loadVisionTower(sourceOf(tinyVlmFiles('qwen3_vl')));
  const { sizes } = referenceOf('qwen3_vl');
  expect(sizes.map(({ frames, ...size }) => tower.frameSize(size, frames))).toEqual(
    sizes.map(({ toWidth, toHeight }) => ({ width: toWidth, height: toHeight })),
  );
  expect(() => tower.frameSize({ width: 0, height: 9 }, 2)).toThrow(fault('INVALID_ARGUMENT', '2 frames of 0 x 9'));
  const [frame] = framesOf(referenceOf('qwen3_vl'));
  await expect(tower.encode([frame, { ...frame, width: 12, height: 18 }])).rejects.toThrow('follows one of 18 x 12');
});

test('Qwen3-VL reads the rotary settings of older files too', async () => {
  const { rope_theta, ...rope_scaling } = tinyVlmFiles('qwen3_vl')['config.json'].text_config.rope_parameters;
  const older = withConfig('qwen3_vl', { rope_parameters: undefined, rope_theta, rope_scaling }, 'text_config');
  using model = await loadVideoLanguageModel(sourceOf(older));
  expect(model.decoder.config).toMatchObject({ rope_theta: 20, mrope_section: [5, 2, 1] });
});

const smol = tinyVlmFiles('smolvlm');

test.each([
  [
    '"qwen2_vl" is not supported for video, only: smolvlm, qwen3_vl',
    withConfig('qwen3_vl', { model_type: 'qwen2_vl' }),
  ],
  ['quantised weights', withConfig('qwen3_vl', { quantization_config: { quant_method: 'fp8' } })],
  ['width 9 for a decoder of width 14', withConfig('qwen3_vl', { out_hidden_size: 9 }, 'vision_config')],
  ['heads of width 2', withConfig('qwen3_vl', { num_heads: 8 }, 'vision_config')],
  ['form no square', withConfig('qwen3_vl', { num_position_embeddings: 24 }, 'vision_config')],
  ['blocks 0, 3 of 3', withConfig('qwen3_vl', { deepstack_visual_indexes: [0, 3] }, 'vision_config')],
  ['8 patches a side to join by 3', withConfig('smolvlm', { scale_factor: 3 })],
  ['it has no video_preprocessor_config.json', { ...smol, 'preprocessor_config.json': undefined }],
  [
    'no token for <image>',
    {
      ...smol,
      'tokenizer.json': { ...smol['tokenizer.json'], added_tokens: smol['tokenizer.json'].added_tokens.slice(1) },
    },
  ],
])('a model is refused before its weights are fetched: %s', async (message, files) => {
  const source = { ...sourceOf(files), download: () => expect.unreachable() };
  await expect(loadVideoLanguageModel(source)).rejects.toThrow(message);
});
