import { cpSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { folderWith } from '../../../test/scratch.js';

/** A CLIP that matches the names of {@link COLOURS} with frames of them. It takes 32 x 32 pixels and 77 tokens. */
export const TINY_CLIP = join(import.meta.dirname, 'fixtures/tiny-clip');

/** For the finder's option `calibration`, with this model and the toy sentence model. The frozen answers have it. */
export const CALIBRATION = { frames: { midpoint: 0.26, slope: 70 }, words: { midpoint: 0.3, slope: 17 } };

/** As ffmpeg defines them. */
export const COLOURS = {
  red: [255, 0, 0],
  green: [0, 128, 0],
  blue: [0, 0, 255],
  yellow: [255, 255, 0],
  white: [255, 255, 255],
  black: [0, 0, 0],
  purple: [128, 0, 128],
};

export const clipJson = (name) => JSON.parse(readFileSync(join(TINY_CLIP, name), 'utf8'));

/** A copy of the tiny CLIP, with these files added or replaced, and without those named. */
export function clipWith(files = {}, without = []) {
  const folder = folderWith(files);
  cpSync(TINY_CLIP, folder, { recursive: true, force: false });
  for (const name of without) rmSync(join(folder, name));
  return folder;
}
