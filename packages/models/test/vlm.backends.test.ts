import * as tf from '@tensorflow/tfjs';
import { crossEntropy, decodeSafetensors, gradients } from '@vtg/core';
import { generate, KeyValueCache, Lora, loadVideoLanguageModel, loadVisionTower } from '@vtg/models';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { expectClose } from '../../../test/close.js';
import { arraysUnder } from '../../../test/fixture-arrays.js';
import { sourceOf } from './memory-files.js';
import { everyNth, FAMILIES, framesOf, referenceIn, tinyVlmFiles } from './tiny-vlms.js';

async function read(compute) {
  const tensor = tf.tidy(compute);
  return Array.from(await tensor.data().finally(() => tensor.dispose()));
}

describe.each(FAMILIES)('a tiny random %s model', (family) => {
  const files = tinyVlmFiles(family);
  const expected = referenceIn(files['expected.safetensors']);
  let [tower, model, video, prompt, whole] = [];

  beforeAll(async () => {
    tower = await loadVisionTower(sourceOf(files), { dtype: 'f32' });
    model = await loadVideoLanguageModel(sourceOf(files), { dtype: 'f32' });
    video = await tower.encode(framesOf(expected));
    prompt = model.prompt(video, { duration: expected.duration });
    whole = { inputIds: [...prompt.inputIds, ...prompt.ask(expected.question)], videos: prompt.videos };
  });
  afterAll(() => {
    tower?.dispose();
    model?.dispose();
  });

  const states = (inputs) => read(() => model.decoder.forward(inputs).lastHiddenState);

  test("gives Transformers' visual tokens, DeepStack features and prompt, and is frozen", () => {
    expectClose([...video.values, ...video.deepstack.flatMap((level) => [...level])], expected.visual.values);
    expect(video.shape).toEqual(family === 'smolvlm' ? [5, 16, 12] : [3, 6, 14]);
    expect(whole.inputIds).toEqual([...expected.tokens.values]);
    expect({ ...tower.trainableParameters(), ...model.decoder.trainableParameters() }).toEqual({});
  });

  test('gives the same tokens for several steps at once', async () => {
    const { width, height } = expected.size;
    const [mean, deviation] = [tf.tensor([0.4, 0.5, 0.6]), tf.tensor([0.5, 0.3, 0.4])];
    const found = await read(() => {
      const bytes = framesOf(expected).flatMap(({ pixels }, at) => (at < 4 ? [...pixels] : []));
      const scaled = tf.div(tf.sub(tf.div(tf.tensor(bytes, [4, height, width, 3]), 255), mean), deviation);
      return tower.forward({ pixelValues: tf.transpose(scaled, [0, 3, 1, 2]) }).tokens;
    });
    tf.dispose([mean, deviation]);
    expectClose(found, video.values.subarray(0, (4 / tower.framesPerStep) * video.shape[1] * video.shape[2]));
  });

  test("gives Transformers' logits", async () => {
    const { decoder } = model;
    const logits = () => decoder.logits(decoder.forward(whole).lastHiddenState, everyNth(8, expected.logits));
    expectClose(await read(logits), expected.logits.values);
  });

  test("writes Transformers' greedy tokens, also twice from a cache that holds the video, and leaks nothing", async () => {
    const [greedy, before] = [[...expected.greedy.values], tf.memory().numTensors];
    expect(await generate(model.decoder, { ...whole, maxTokens: 8 })).toEqual(greedy);
    {
      using cache = new KeyValueCache();
      await states({ ...prompt, cache });
      const asked = { inputIds: prompt.ask(expected.question), cache };
      expect(await generate(model.decoder, { ...asked, maxTokens: 8 })).toEqual(greedy);
      const end = greedy.at(-1);
      expect(await generate(model.decoder, { ...asked, end })).toEqual(greedy.slice(0, greedy.indexOf(end)));
      expect(cache.length).toBe(prompt.inputIds.length);

      using fork = cache.fork();
      const last = (await states({ ...asked, cache: fork })).slice(-video.shape[2]);
      expectClose(await read(() => model.decoder.logits(tf.tensor([last]))), expected.last_logits.values);
    }
    await tower.encode(framesOf(expected).slice(0, 1));
    expect(tf.memory().numTensors).toBe(before);
  });

  test('questions that share their videos through parents give what each gives alone', async () => {
    const frames = framesOf(expected);
    const [inputIds, parents, videos, alone] = [[], [], [], []];
    const append = (tokens, parent) => {
      parents.push(...tokens.map((_, at) => (at === 0 ? parent : inputIds.length + at - 1)));
      inputIds.push(...tokens);
      return inputIds.length - 1;
    };
    for (const shown of [frames.slice(0, 1), frames.slice(2, 4)]) {
      const trunk = model.prompt(await tower.encode(shown));
      videos.push(...trunk.videos.map((one) => ({ ...one, starts: one.starts.map((at) => at + inputIds.length) })));
      const end = append(trunk.inputIds, -1);
      for (const [at, asked] of ['Who?', 'And where?'].map(trunk.ask).entries()) {
        append(asked, end);
        const all = await states({ inputIds: [...trunk.inputIds, ...asked], videos: trunk.videos });
        alone.push(...(at === 0 ? all : all.slice(-asked.length * video.shape[2])));
      }
    }
    expectClose(await states({ inputIds, parents, videos }), alone);
  });

  test('exports the adapter that PEFT loaded, and gives its logits, loss and gradients', async () => {
    const { decoder } = model;
    const adapter = decodeSafetensors(files['adapter/adapter_model.safetensors']);
    const ours = (name) => name.replace(/^base_model\.model\.(model\.\w+\.)?(.*)\.weight$/, 'layers.$2');
    const renamed = (arrays) => Object.fromEntries(Object.entries(arrays).map(([name, array]) => [ours(name), array]));
    const nameOf = (path) => path.replace(/^model\./, '');
    using lora = new Lora({ base: decoder, rank: 3, alpha: 5, nameOf }).load(renamed(adapter.arrays));

    const exported = await lora.toPeft();
    expect(decodeSafetensors(exported['adapter_model.safetensors'])).toEqual(adapter);
    const config = JSON.parse(new TextDecoder().decode(exported['adapter_config.json']));
    expect(config).toEqual(files['adapter/adapter_config.json']);

    const logits = (tokens) => lora.adapted().logits(lora.forward(whole).lastHiddenState, tokens);
    expectClose(await read(() => logits(everyNth(32, expected.adapted_logits))), expected.adapted_logits.values);
    const targets = whole.inputIds.slice(1);
    const found = gradients(() => crossEntropy(tf.slice(logits(), 0, targets.length), targets), lora.parameters());
    expectClose(await found.value.data(), expected.loss.values);
    const wanted = renamed(arraysUnder(expected, 'gradient/'));
    expect(Object.keys(found.gradients).sort()).toEqual(Object.keys(wanted).sort());
    for (const [path, { values }] of Object.entries(wanted)) {
      const error = (await found.gradients[path].data()).map((value, at) => value - values[at]);
      expect(Math.hypot(...error) / Math.hypot(...values), path).toBeLessThan(1e-4);
    }
    tf.dispose(found);
  });
});
