import * as tf from '@tensorflow/tfjs';
import { useFastBackend } from '@vtg/kernels';
import { loadLanguageModel } from '@vtg/models';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { expectClose } from '../../../test/close.js';
import { sourceOf } from '../../models/test/memory-files.js';
import { tinyFiles } from '../../models/test/tiny-decoders.js';
import { Continuation } from '../src/language/continuation.js';

await useFastBackend({ threads: 1 });
const { decoder } = await loadLanguageModel(sourceOf(tinyFiles('qwen2')), { dtype: 'f32' });
const start = () => new Continuation(decoder, (tokens) => decoder.embed(tokens)).append([5, 6]);
const stateOf = (text) => text.read().dataSync();

test('no draft changes a state, in a fork either, and nothing leaks', () => {
  const tokens = (maxLength) => fc.array(fc.constantFrom(7, 8), { maxLength });
  const before = tf.memory().numTensors;
  const property = fc.property(tokens(5), fc.array(tokens(2), { maxLength: 4 }), (draft, writes) => {
    using plain = start();
    using drafted = start().draft(draft);
    for (const written of [[], ...writes]) {
      expectClose(stateOf(drafted.append(written)), stateOf(plain.append(written)));
      expect(drafted.length).toBe(plain.length);
    }
    using fork = drafted.fork().append([9]);
    expectClose(stateOf(fork), stateOf(plain.append([9])));
  });
  fc.assert(property, { numRuns: 30 });
  expect(tf.memory().numTensors).toBe(before);
});

test.each([
  [[7, 8, 9], 1],
  [[7, 5, 9], 2],
  [[], 4],
])('writing 7, 8, 9 with the draft %j takes %i passes', (draft, count) => {
  const passes = vi.spyOn(decoder, 'forward');
  using text = start().draft(draft);
  text.read();
  for (const token of [7, 8, 9]) text.append([token]).read();
  expect(passes).toHaveBeenCalledTimes(count);
  passes.mockRestore();
});
