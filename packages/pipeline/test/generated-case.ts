import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { encodeSafetensors } from '@vtg/core';
import { openFeatures } from '@vtg/core/node';
import { vi } from 'vitest';
import { folderWith } from '../../../test/scratch.js';
import { SavedRun } from '../../core/src/run/saved-run.js';
import { generateData } from '../src/commands/demo/generate.js';
import { readLines, toLines } from './run-vtg.js';

const TINY = ['dim=8', 'heads=2', 'convolutions=1'].flatMap((setting) => ['--set', setting]);

const TINY_VLM = join(import.meta.dirname, '../../models/test/fixtures/vlms/smolvlm');

const toFlags = (flags) =>
  Object.entries(flags).flatMap(([name, value]) =>
    [value ?? []].flat().flatMap((each) => [`--${name}`, ...(each === true ? [] : [`${each}`])]),
  );

/** A folder of generated data, and the arguments that train a tiny model on it and run that model. */
export async function generatedCase(sizes = { train: 10, val: 2, test: 2 }) {
  const folder = folderWith();
  const file = (name) => join(folder, name);
  await generateData(folder, sizes);
  // The path of a model's file goes to the user's own cache, whatever --cache says.
  vi.stubEnv('VTG_CACHE', folderWith());
  const features = file('features');
  const inputs = { train: file('train.jsonl'), val: file('val.jsonl'), features, text: file('glove.txt') };
  return {
    file,
    train: (flags = {}) => [
      'train',
      ...(flags.model ? [] : TINY),
      ...toFlags({
        model: 'vslnet',
        ...inputs,
        out: file('run'),
        epochs: 1,
        threads: 1,
        cache: file('cache'),
        ...flags,
      }),
    ],
    predict: (flags = {}) => [
      'predict',
      file('run'),
      ...toFlags({ queries: file('test.jsonl'), features, threads: 1, cache: file('cache'), ...flags }),
    ],
    /** Changes records of an annotation file, by line number. */
    edit(name, changes) {
      writeFileSync(
        file(name),
        toLines(readLines(file(name)).map((record, at) => ({ ...record, ...changes[at + 1] }))),
      );
    },
    /** Makes the features visual tokens for a tiny vision-language model, and gives the model's folder. */
    async toVisualTokens() {
      const store = await openFeatures(features);
      const dim = JSON.parse(readFileSync(join(TINY_VLM, 'config.json'), 'utf8')).text_config.hidden_size;
      for (const video of store.videos) {
        const { values, steps: seconds, dim: width } = await store.read(video);
        const steps = Math.ceil(seconds / 4);
        // A step's four tokens are its four seconds.
        const token = (_, at) => values[Math.floor(at / dim) * width + ((at % dim) % width)] ?? 0;
        const tokens = { shape: [steps, 4, dim], values: Float32Array.from({ length: steps * 4 * dim }, token) };
        writeFileSync(join(features, `${video}.safetensors`), encodeSafetensors({ tokens }));
      }
      writeFileSync(join(features, 'features.json'), JSON.stringify({ version: 2, step: 4 }));
      return TINY_VLM;
    },
    writeArray(name, shape, value = 1) {
      writeFileSync(
        file(name),
        encodeSafetensors({ x: { shape, values: new Float32Array(shape[0] * shape[1]).fill(value) } }),
      );
    },
  };
}

/** Makes a run throw "stopped" once it has saved so many times. */
export function stopAfterSaves(count) {
  const { save } = SavedRun.prototype;
  let left = count;
  return vi.spyOn(SavedRun.prototype, 'save').mockImplementation(async function (snapshot) {
    await save.call(this, snapshot);
    if (--left === 0) throw new Error('stopped');
  });
}
