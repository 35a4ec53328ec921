import { VtgError } from '@vtg/metrics';
import type { FrameSize } from './visual-tokens.js';

/** Qwen's limits, by its processor's names. */
export interface PixelBudget {
  /** The fewest pixels of all frames together. */
  readonly shortest_edge: number;
  /** The most pixels of all frames together. */
  readonly longest_edge: number;
  /** The most tokens of one step. */
  readonly max_video_tokens: number;
}

/** Python's `round`, which takes a half to the even neighbour. */
const roundToEven = (value: number): number => (value % 2 === 0.5 ? Math.floor(value) : Math.round(value));

/**
 * Qwen's choice of a size: multiples of `side`, near the original's shape, and within the budget. It is that of
 * Transformers with `cap_pixels_per_frame`, which follows Qwen's own code.
 */
export function smartResize(
  original: FrameSize,
  frames: number,
  limits: PixelBudget & { readonly side: number; readonly framesPerStep: number },
): FrameSize {
  if (![original.width, original.height, frames].every((value) => Number.isInteger(value) && value > 0)) {
    const given = `${frames} frames of ${original.width} x ${original.height}`;
    throw new VtgError('INVALID_ARGUMENT', `a size and a count must be whole numbers from 1 up, but are ${given}.`);
  }
  const { shortest_edge: least, longest_edge, max_video_tokens, side, framesPerStep } = limits;
  const count = Math.max(frames, framesPerStep);
  const share = Math.min(max_video_tokens * side * side, Math.floor(longest_edge / count));
  const most = count * Math.max(share, Math.floor(least * 1.05));
  const padded = Math.ceil(count / framesPerStep) * framesPerStep;

  const growth = Math.max(1, side / original.width, side / original.height);
  const [width, height] = [original.width, original.height].map((length) => Math.floor(length * growth));
  const snapped = (toTokens: (length: number) => number): FrameSize => ({
    width: side * Math.max(1, toTokens(width)),
    height: side * Math.max(1, toTokens(height)),
  });
  const nearest = snapped((length) => roundToEven(length / side));
  const [pixels, exact] = [padded * nearest.width * nearest.height, padded * width * height];
  if (pixels > most) return snapped((length) => Math.floor(length / Math.sqrt(exact / most) / side));
  if (pixels < least) return snapped((length) => Math.ceil((length * Math.sqrt(least / exact)) / side));
  return nearest;
}
