import { stepsWithin } from '@vtg/core/internal';
import { VtgError } from '@vtg/metrics';
import type { FrameOptions } from './contracts.js';

/** In seconds. A frame that starts on a step's middle counts as shown there, however its time was rounded. */
export const TIME_SLACK = 1e-4;

/** An overlap of fewer steps than this is an error of rounding. */
export const SLIVER = 1e-6;

/** How many frames a decoder gives: one for each step. */
export function countFrames(duration: number, { step, size }: FrameOptions): number {
  if (!(Number.isFinite(step) && step > 0))
    throw new VtgError('INVALID_ARGUMENT', `frames: step must be seconds above 0, but is ${step}.`);
  if (!(Number.isInteger(size) && size > 0))
    throw new VtgError('INVALID_ARGUMENT', `frames: size must be a whole number above 0, but is ${size}.`);
  return stepsWithin(duration, step);
}

/** In seconds. A file that ends this much before its header says is cut off. */
export const SHORTFALL = 1;

/** A file is refused if more than this share of its pictures cannot be decoded at all. */
export const MOST_LOST = 0.1;

export const cutOff = (end: number, stated: number): Error =>
  new VtgError('BAD_INPUT', `the file is cut off: it ends at ${end.toFixed(1)} of ${stated.toFixed(1)} s.`);

export const noVideo = (): Error => new VtgError('BAD_INPUT', 'the file has sound but no video.');

export const noSound = (): Error => new VtgError('BAD_INPUT', 'the file has no sound.');

export const closed = (): Error => new VtgError('INVALID_ARGUMENT', 'the file was closed.');

/** How ffmpeg ranks video streams. `size` is a picture's pixels. */
export const streamMerit = (size: number, isDefault: boolean): number => size + (isDefault ? 5_000_000 : 0);
