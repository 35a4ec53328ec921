import { cpSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { decodeSafetensors, encodeSafetensors } from '@vtg/core';
import { folderWith } from '../../../test/scratch.js';

/** A random sentence model, 10 wide, with prefixes and a limit of 23 tokens. */
export const TINY_BERT = join(import.meta.dirname, 'fixtures/bert');

/** A random SigLIP, 10 wide, for frames of 14 x 14 pixels. */
export const TINY_SIGLIP = join(import.meta.dirname, 'fixtures/siglip');

/** A copy of a model. An object is merged into the JSON file of its name, bytes replace a file, and null removes one. */
export function changed(model, changes = {}) {
  const contentsOf = (name, change) =>
    change?.constructor === Object
      ? JSON.stringify({ ...JSON.parse(readFileSync(join(model, name), 'utf8')), ...change })
      : (change ?? '');
  const folder = folderWith(
    Object.fromEntries(Object.entries(changes).map(([name, change]) => [name, contentsOf(name, change)])),
  );
  cpSync(model, folder, { recursive: true, force: false });
  for (const [name, change] of Object.entries(changes)) if (change === null) rmSync(join(folder, name));
  return folder;
}

/** The change that adds 1 to one value of one weight. */
export function nudged(model, weight) {
  const { arrays } = decodeSafetensors(readFileSync(join(model, 'model.safetensors')));
  arrays[weight].values[1] += 1;
  return { 'model.safetensors': encodeSafetensors(arrays) };
}
