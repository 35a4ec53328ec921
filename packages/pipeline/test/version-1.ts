import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { decodeSafetensors, encodeSafetensors } from '@vtg/core';
import { expect } from 'vitest';
import { folderWith } from '../../../test/scratch.js';
import { readLines, vtg } from './run-vtg.js';
import { TINY_CLIP } from './tiny-clip.js';
import { TOY } from './toy-text-model.js';

/** Files of the first release, with its answers. They are never made again: a new version adds its own beside them. */
export const VERSION_1 = join(import.meta.dirname, 'fixtures/version-1');

const TINY_LLAMA = ['llama/config.json', 'llama/model.safetensors', 'tokenizer.json', 'tokenizer_config.json'].map(
  (name) => join(import.meta.dirname, '../../models/test/fixtures/decoders', name),
);

/** Where the files were written. */
const WRITTEN_AT = '/data/vtg';

/** A copy of the files beside their encoders. The absolute paths in them name the copy, as on their owner's machine. */
export function version1() {
  const folder = folderWith();
  const file = (name) => join(folder, name);
  cpSync(VERSION_1, folder, { recursive: true });
  cpSync(TINY_CLIP, file('tiny-clip'), { recursive: true });
  cpSync(TOY, file('text-model'), { recursive: true });
  for (const path of TINY_LLAMA) cpSync(path, file(`tiny-llama/${basename(path)}`));

  const moved = (json) =>
    json.replace(new RegExp(`"${WRITTEN_AT}([^"]*)"`, 'g'), (_, rest) => JSON.stringify(file(rest)));
  for (const path of readdirSync(VERSION_1, { recursive: true }).map(file)) {
    if (!/\.(json|safetensors)$/.test(path) || !readFileSync(path).includes(WRITTEN_AT)) continue;
    if (path.endsWith('.json')) writeFileSync(path, moved(readFileSync(path, 'utf8')));
    else {
      const { arrays, metadata } = decodeSafetensors(readFileSync(path));
      writeFileSync(path, encodeSafetensors(arrays, { 'vtg.model': moved(metadata['vtg.model']) }));
    }
  }
  return { folder, file };
}

/** `vtg train` and `vtg predict` in a copy of the files. Paths are given by flag, from its folder. */
export function commands(dtype) {
  const { file } = version1();
  const flags = (named) => Object.entries(named).flatMap(([flag, name]) => [`--${flag}`, file(name)]);
  const common = ['--threads', '1', ...(dtype ? ['--dtype', dtype] : []), ...flags({ cache: 'cache' })];
  const data = { train: 'train.jsonl', val: 'val.jsonl', features: 'features', text: 'glove.txt' };
  return {
    file,
    train: (model, paths, ...rest) => vtg('train', '--model', model, flags({ ...data, ...paths }), common, rest.flat()),
    async predict(run, paths = {}) {
      const inputs = { queries: 'test.jsonl', features: 'features', out: 'predictions.jsonl', ...paths };
      await vtg('predict', file(run), flags(inputs), common, '--top', '2');
      return readLines(file('predictions.jsonl'));
    },
  };
}

/** What the release answered, to three decimals. */
export function releasedAnswer(name, folder = VERSION_1) {
  const near = (_, value) => (typeof value === 'number' ? expect.closeTo(value, 3) : value);
  const lines = readFileSync(join(folder, 'answers', name), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line, near));
  return name.endsWith('.jsonl') ? lines : lines[0];
}
