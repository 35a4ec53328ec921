// The build compares stated defaults with the source. These tests compare what the pages show with the running packages.
import * as tf from '@tensorflow/tfjs';
import { dataSettings, Module, trainerSettings } from '@vtg/core';
import { useFastBackend } from '@vtg/kernels';
import { describe, expect, test } from 'vitest';
import { valueIn } from '../api/stated-defaults.mjs';
import { ENTRIES } from '../entries.mjs';
import { all, mainOf, optionsOn, pageOf, textOf } from './built-site.js';

await useFastBackend();
const exported = (await Promise.all(ENTRIES.map(({ name }) => import(name)))).flatMap(Object.entries);

/** The defaults on a page that are values, and not prose or another option's name. */
function valuesOn(name) {
  const pairs = Object.entries(optionsOn(pageOf(name))).map(([key, { shown }]) => [
    key,
    /^('[^']*'|\[.*\]|-?[\d.e-]+|true|false|null)(?=$|[,;:])/.exec(shown)?.[0],
  ]);
  return Object.fromEntries(pairs.filter(([, literal]) => literal).map(([key, literal]) => [key, valueIn(literal)]));
}

describe("a model's pages show every default of its definition", () => {
  const definitions = exported.filter(([, value]) => value?.defaults && value.create);

  test('there are definitions', () => {
    expect(definitions.map(([name]) => name)).toEqual(expect.arrayContaining(['vslnet', 'emb', 'hero', 'f2g']));
  });

  test.each(definitions)('%s', (name, definition) => {
    const model = definition.create({ ...definition.defaults, videoDim: 8, textDim: 8 });
    const [className] = exported.find(([, value]) => value === model.constructor);
    model.dispose();
    for (const page of [name, className, `${className}Options`])
      expect(valuesOn(page), page).toMatchObject(definition.defaults);
  });
});

test.each([
  ['TrainerSettings', trainerSettings()],
  ['DataSettings', dataSettings()],
])('%s', (name, real) => {
  const shown = valuesOn(name);
  const plain = Object.entries(real).filter(([, value]) => typeof value !== 'object');
  expect(shown).toMatchObject(Object.fromEntries(plain));
  expect(real).toMatchObject(shown);
});

/** All that a layer holds, down to its weights, but for when it was made. */
function stateOf(value, seen = new Set()) {
  if (value instanceof tf.Tensor) return `${value.shape}: ${value.dataSync().slice(0, 4)}`;
  if (typeof value === 'function') return value.name;
  if (typeof value !== 'object' || value === null) return value;
  if (seen.has(value)) return 'again';
  seen.add(value);
  const fields = Object.entries(value).filter(([key]) => key !== 'createdAt');
  return Object.fromEntries(fields.map(([key, inner]) => [key, stateOf(inner, seen)]));
}

/** `state` without the plain values that `other` leaves unset, since a layer may pass an option on as it got it. */
function comparable(state, other) {
  if (typeof state !== 'object' || state === null) return state;
  const kept = Object.entries(state).filter(([key, value]) => other?.[key] !== undefined || typeof value === 'object');
  return Object.fromEntries(kept.map(([key, value]) => [key, comparable(value, other?.[key])]));
}

describe('a layer that is given the defaults on its page is the layer that is given none', () => {
  const requiredOf = (name) => Object.entries(optionsOn(pageOf(name))).filter(([, { shown }]) => shown === 'required');
  const hasOptions = (name) => all(mainOf(pageOf(name)), 'h2').map(textOf)[0] === 'Options';
  const layers = exported
    .filter(([name, value]) => value?.prototype instanceof Module && hasOptions(name))
    // It needs a language model. Its options are F2G's.
    .filter(([name]) => name !== 'LanguageReasoner')
    .filter(
      ([name]) => requiredOf(name).every(([, { type }]) => type === 'number') && Object.keys(valuesOn(name)).length > 0,
    );

  function stateWith(Layer, options) {
    const layer = new Layer(options);
    const state = stateOf(layer);
    layer.dispose();
    return state;
  }

  test('there are such layers, and another value shows', () => {
    expect(layers.length).toBeGreaterThan(25);
    const [, Layer] = layers.find(([name]) => name === 'TemporalModule');
    for (const other of [{ heads: 4 }, { dropout: 0.1 }])
      expect(stateWith(Layer, { dim: 16, seed: 1, ...other })).not.toEqual(stateWith(Layer, { dim: 16, seed: 1 }));
  });

  test.each(layers)('%s', (name, Layer) => {
    const sizes = requiredOf(name).map(([key]) => [key, /dim$/i.test(key) ? 16 : key === 'kernelSize' ? 3 : 2]);
    const least = { ...Object.fromEntries(sizes), seed: 1 };
    const plain = stateWith(Layer, least);
    expect(comparable(stateWith(Layer, { ...valuesOn(name), ...least }), plain)).toEqual(plain);
  });
});
