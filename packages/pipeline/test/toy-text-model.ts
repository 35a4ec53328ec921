import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { folderWith } from '../../../test/scratch.js';

/** Its vectors are one-hot, over the tokens [CLS], [SEP], [UNK], opens, door and book. It takes 16 of them. */
export const TOY = join(import.meta.dirname, 'fixtures/text-model');

/** Other weights, which pool by the maximum themselves. */
export const MAX_POOLED = { 'onnx/model.onnx': readFileSync(join(TOY, 'max-pooled.onnx')) };

/** A copy of the toy model, with these files added or replaced. */
export function toyWith(files = {}) {
  const folder = folderWith(files);
  cpSync(TOY, folder, { recursive: true, force: false });
  return folder;
}

export const unit = (...values) => values.map((value) => value / Math.hypot(...values));
