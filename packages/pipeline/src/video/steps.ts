import type { FrameOptions } from './contracts.js';

/** In seconds. A frame that starts on a step's middle counts as shown there, however its time was rounded. */
export const TIME_SLACK = 1e-4;

/** An overlap of fewer steps than this is an error of rounding. */
export const SLIVER = 1e-6;

/** The steps that start inside a video. */
export const countSteps = (duration: number, step: number): number => Math.max(1, Math.ceil(duration / step - SLIVER));

/** How many frames a decoder gives: one for each step. */
export function countFrames(duration: number, { step, size }: FrameOptions): number {
  if (!(Number.isFinite(step) && step > 0)) throw new Error(`frames: step must be seconds above 0, but is ${step}.`);
  if (!(Number.isInteger(size) && size > 0))
    throw new Error(`frames: size must be a whole number above 0, but is ${size}.`);
  return countSteps(duration, step);
}
