import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { decodeSafetensors, encodeSafetensors } from '@vtg/core';
import { expect } from 'vitest';
import { folderWith } from '../../../test/scratch.js';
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

  const moved = (json) => json.replaceAll(WRITTEN_AT, JSON.stringify(folder).slice(1, -1));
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

/** What the release answered, to three decimals. */
export function releasedAnswer(name) {
  const near = (_, value) => (typeof value === 'number' ? expect.closeTo(value, 3) : value);
  const lines = readFileSync(join(VERSION_1, 'answers', name), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line, near));
  return name.endsWith('.jsonl') ? lines : lines[0];
}
