import * as tf from '@tensorflow/tfjs';
import { decodeSafetensors, encodeSafetensors, Module } from '@vtg/core';
import { loadLanguageModel } from '@vtg/models';
import { describe, expect, test, vi } from 'vitest';
import { sourceOf } from './memory-files.js';
import { tinyFiles } from './tiny-decoders.js';

async function idOf(files, options) {
  using model = await loadLanguageModel(sourceOf(files), options);
  return model.id;
}

describe('the identity', () => {
  test.each([
    ['llama', 'llama@4d4f367bcf98'],
    ['qwen2', 'qwen2@cc875ff8f7ae'],
    ['qwen3', 'qwen3@ea4f035d17aa'],
  ])('of %s begins with what checkpoints of version 1 hold', async (architecture, stored) =>
    expect(await idOf(tinyFiles(architecture))).toMatch(new RegExp(`^${stored}-[\\da-f]{12}$`)),
  );

  test.each(['llama', 'qwen2'])('of %s is the same at every type', async (architecture) => {
    const ids = await Promise.all(['f32', 'bf16', 'int8'].map((dtype) => idOf(tinyFiles(architecture), { dtype })));
    expect(new Set(ids).size).toBe(1);
  });

  const files = tinyFiles('llama');
  const edited = (name, change) => {
    const json = structuredClone(files[name]);
    change(json);
    return { ...files, [name]: json };
  };
  const swapTokens = ({ model: { vocab } }) => Object.assign(vocab, { a: vocab.b, b: vocab.a });
  const withOneValueChanged = () => {
    const { arrays } = decodeSafetensors(files['model.safetensors']);
    const [same, changed] = [0, 1].map((step) => {
      arrays['lm_head.weight'].values[1] += step;
      return { ...files, 'model.safetensors': encodeSafetensors(arrays) };
    });
    return [changed, same];
  };

  test.each([
    ['two swapped tokens', edited('tokenizer.json', swapTokens), files],
    [
      'an edited template',
      edited('tokenizer_config.json', (json) => Object.assign(json, { chat_template: `Hi. ${json.chat_template}` })),
      files,
    ],
    ['a template in a file of its own', { ...files, 'chat_template.jinja': '{{ messages[1].content }}' }, files],
    [
      'another end of a turn',
      edited('tokenizer_config.json', (json) => Object.assign(json, { eos_token: '<|im_start|>' })),
      files,
    ],
    [
      'another context length',
      edited('config.json', (json) => Object.assign(json, { max_position_embeddings: 99 })),
      files,
    ],
    ['one value of one weight', ...withOneValueChanged()],
  ])('changes with %s', async (_, changed, original) => expect(await idOf(changed)).not.toBe(await idOf(original)));

  test('does not change with the layout of a JSON file, or with a key that has no effect', async () => {
    const same = edited('config.json', (json) => Object.assign(json, { transformers_version: '9' }));
    same['tokenizer.json'] = `\ufeff${JSON.stringify(files['tokenizer.json'], null, 4).replaceAll('\n', '\r\n')}`;
    expect(await idOf(same)).toBe(await idOf(files));
  });
});

test('a module that keeps a language model among its options does not own its weights', async () => {
  using text = await loadLanguageModel(sourceOf(tinyFiles('qwen2')));
  class Keeper extends Module {
    options = { text };
  }
  expect(new Keeper().parameters()).toEqual({});
});

test.each([{ model_type: 'gpt2' }, { vocab_size: 1e12 }])(
  'a model with %j is refused by its config.json alone',
  async (change) => {
    const files = tinyFiles('llama');
    const source = sourceOf({ ...files, 'config.json': { ...files['config.json'], ...change } });
    const [read, download] = ['read', 'download'].map((name) => vi.spyOn(source, name));
    await expect(loadLanguageModel(source)).rejects.toMatchObject({
      code: change.model_type ? 'UNSUPPORTED' : 'TOO_LARGE',
    });
    expect([read.mock.calls, download.mock.calls]).toEqual([[['config.json']], []]);
  },
);

describe('a faulty model is refused, and nothing leaks', () => {
  const files = tinyFiles('llama');
  const withConfig = (change) => ({ 'config.json': { ...files['config.json'], ...change } });

  test.each([
    [withConfig({ model_type: 'gpt2' }), 'the architecture "gpt2" is not supported, only: llama, qwen2, qwen3'],
    [withConfig({ num_hidden_layers: 1e9 }), 'more than 20,000 weights'],
    [withConfig({ rope_scaling: { rope_type: 'mrope' } }), 'mrope scaling of its rotary positions'],
    [withConfig({ rope_scaling: { rope_type: 'llama3', factor: 8 } }), 'rope_scaling is damaged: low_freq_factor'],
    [withConfig({ rope_scaling: { type: 'longrope', short_factor: [1] } }), 'rope_scaling is damaged: short_factor'],
    [withConfig({ rope_scaling: { type: 'linear', factor: 2 }, partial_rotary_factor: 0.5 }), 'a part of each head'],
    [withConfig({ head_dim: 3 }), 'heads of width 3'],
    [{ ...files, 'tokenizer.json': {} }, '^tokenizer.json: '],
    [{ ...files, 'chat_template.jinja': '{% for' }, '^the chat template: '],
    [withConfig({ hidden_act: 'gelu' }), 'the activation gelu'],
    [withConfig({ quantization_config: {} }), 'quantised weights'],
    [withConfig({ hidden_size: 'wide' }), 'config.json is damaged: hidden_size'],
    [{ 'config.json': '<html>' }, 'config.json: Unexpected token'],
    [{ ...files, 'tokenizer_config.json': {} }, 'no chat template'],
    [{ ...files, 'model.safetensors': undefined }, 'it has no model.safetensors'],
    [
      { ...files, 'model.safetensors': files['model.safetensors'].slice(0, -9) },
      'model.safetensors: the file is truncated',
    ],
    [
      { ...files, 'model.safetensors': encodeSafetensors({}) },
      'the weight model.embed_tokens.weight is not in model.safetensors',
    ],
    [
      { ...files, ...withConfig({ intermediate_size: 21 }) },
      /gate_proj.weight must hold \[21, 12\] floats, but is \[20, 12\]/,
    ],
    [
      {
        ...files,
        'model.safetensors': undefined,
        'model.safetensors.index.json': { weight_map: { a: '../a.safetensors' } },
      },
      'must name safetensors files beside it',
    ],
  ])('case %#', async (given, message) => {
    const before = tf.memory().numTensors;
    await expect(loadLanguageModel(sourceOf(given))).rejects.toMatchObject({
      name: 'VtgError',
      message: expect.stringMatching(message),
    });
    expect(tf.memory().numTensors).toBe(before);
  });
});
