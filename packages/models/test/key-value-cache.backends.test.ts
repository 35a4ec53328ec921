import * as tf from '@tensorflow/tfjs';
import { gradients, Rng, tidy } from '@vtg/core';
import { KeyValueCache } from '@vtg/models';
import { expect, test, vi } from 'vitest';

const LAYERS = [0, 1];

/** Appends tokens whose keys are `[token, layer]`, and whose values are the negatives. Gives each layer's buffers. */
function append(cache, tokens) {
  const mask = cache.reserve(tokens.length);
  const layers = LAYERS.map((layer) =>
    tidy(() => {
      const key = tf.tensor2d(tokens.map((token) => [token, layer + 1]));
      return cache.write(layer, { key, value: tf.neg(key) });
    }),
  );
  cache.advance(tokens.length);
  return { mask, layers };
}

test('forks that grow, rewind, branch and end in any order each keep their own tokens, and nothing leaks', async () => {
  const before = tf.memory().numTensors;
  const rng = new Rng(0);
  const live = [{ cache: new KeyValueCache(), tokens: [] }];
  let next = 1;
  for (let turn = 0; turn < 80; turn++) {
    const at = rng.integer(0, live.length - 1);
    const { cache, tokens } = live[at];
    const draw = rng.uniform();
    if (draw < 0.25) live.push({ cache: cache.fork(), tokens: [...tokens] });
    else if (draw < 0.4 && live.length > 1) live.splice(at, 1)[0].cache.dispose();
    else if (draw < 0.5) cache.rewind(tokens.splice(-3).length);
    else {
      const added = Array.from({ length: rng.integer(1, 19) }, () => next++);
      tokens.push(...added);
      const { mask, layers } = append(cache, added);
      expect([cache.length, ...mask.lengths]).toEqual([tokens.length, tokens.length]);
      for (const [layer, { key, value }] of layers.entries()) {
        expect((await key.array()).slice(0, tokens.length)).toEqual(tokens.map((token) => [token, layer + 1]));
        expect((await value.array()).slice(0, tokens.length)).toEqual(tokens.map((token) => [-token, -layer - 1]));
      }
    }
  }
  for (const { cache } of live) cache.dispose();
  expect(tf.memory().numTensors).toBe(before);
});

test('a token, and one fork after another, go into the buffers that are there', () => {
  using cache = new KeyValueCache();
  const [{ key }] = append(cache, [1, 2, 3]).layers;
  const assigned = vi.spyOn(key, 'assign');
  for (const token of [4, 5]) {
    using fork = cache.fork();
    expect(append(fork, [token]).layers[0].key).toBe(key);
  }
  expect(assigned).toHaveBeenCalledTimes(tf.getKernel('VtgWriteRows', tf.getBackend()) ? 0 : 2);
});

test('it refuses to be trained through, or used after its end', () => {
  const cache = new KeyValueCache();
  expect(() => gradients(() => append(cache, [1]), {})).toThrow('no gradient passes through a cache');
  cache.dispose();
  expect(() => append(cache, [1])).toThrow('has been disposed');
  expect(() => cache.fork()).toThrow('has been disposed');
});
