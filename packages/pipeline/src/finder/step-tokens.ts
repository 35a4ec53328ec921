import type { TimeBase } from '@vtg/core';
import { type TokenVectors, withMean } from '@vtg/core/internal';
import { VtgError } from '@vtg/metrics';
import type { StepLayout } from '@vtg/models/internal';
import type { Tower } from '../encoders/tower.js';
import type { FrameOptions, Media } from '../video/contracts.js';
import { noVideo } from '../video/steps.js';
import { type FrameVectorOptions, frameVectors, type PictureEncoder } from './frame-vectors.js';

/** Of one video's tokens at half precision. Node reads no file of more than 2 GiB at once. */
const MOST_BYTES = 2e9;

/** How a tower will see a video. */
export interface TokenPlan {
  readonly layout: StepLayout;
  /** The numbers of one step, in all levels. */
  readonly stepSize: number;
  /** Of all the tokens, at half precision. */
  readonly bytes: number;
}

/** Refuses a video whose tokens are too many for a file. */
export function planTokens({ picture }: Media, tower: Tower, { steps, step }: TimeBase): TokenPlan {
  if (!picture) throw noVideo();
  const layout = tower.layoutFor(picture);
  const stepSize = tower.levels * layout.grid[0] * layout.grid[1] * tower.dim;
  const bytes = 2 * steps * stepSize;
  if (bytes <= MOST_BYTES) return { layout, stepSize, bytes };
  throw new VtgError(
    'TOO_LARGE',
    `at a step of ${step} s, its visual tokens would take ${(bytes / 1e9).toFixed(1)} GB, and the limit is ${MOST_BYTES / 1e9} GB a video. Cut the video into parts, or take a longer step.`,
  );
}

/**
 * For each step, its frames one below the other as one picture. Each is from the middle of its share of the step, and the
 * video's last is repeated to fill its step.
 */
export async function* stepPictures(
  media: Media,
  { width, height, framesPerStep }: StepLayout,
  { step, from = 0, ...options }: Omit<FrameOptions, 'size'>,
): AsyncGenerator<Uint8Array> {
  const sampling = { step: step / framesPerStep, from: from * framesPerStep };
  const length = 3 * width * height;
  let [picture, filled] = [new Uint8Array(framesPerStep * length), 0];
  for await (const frame of media.frames({ ...options, ...sampling, size: width, height, fit: 'stretch' })) {
    for (let at = filled; at < framesPerStep; at++) picture.set(frame, at * length);
    if (++filled < framesPerStep) continue;
    yield picture;
    [picture, filled] = [new Uint8Array(picture.length), 0];
  }
  if (filled > 0) yield picture;
}

/** Turns `[steps, levels, size]` into `[levels, steps, size]` in place, so that the tokens are never held twice. */
export function splitLevels(values: Float32Array, steps: number, levels: number): Float32Array[] {
  const size = values.length / (steps * levels);
  const block = (at: number): Float32Array => values.subarray(at * size, (at + 1) * size);
  const sourceOf = (at: number): number => (at % steps) * levels + Math.floor(at / steps);
  const isPlaced = new Uint8Array(steps * levels);
  for (let first = 0; first < isPlaced.length; first++) {
    if (isPlaced[first] || sourceOf(first) === first) continue;
    const displaced = block(first).slice();
    for (let at = first; !isPlaced[at]; at = sourceOf(at)) {
      block(at).set(sourceOf(at) === first ? displaced : block(sourceOf(at)));
      isPlaced[at] = 1;
    }
  }
  return Array.from({ length: levels }, (_, level) =>
    values.subarray(level * steps * size, (level + 1) * steps * size),
  );
}

/** A video's visual tokens. All of a step's are one long vector to {@link frameVectors}, which skips and resumes. */
export async function stepTokens(
  media: Media,
  tower: Tower,
  time: TimeBase,
  options: FrameVectorOptions,
): Promise<TokenVectors> {
  const { layout, stepSize } = planTokens(media, tower, time);
  const encoder: PictureEncoder = {
    id: tower.id,
    dim: stepSize,
    size: layout.width,
    height: layout.framesPerStep * layout.height,
    isHalf: true,
    async encodeFrames(pictures, { signal } = {}) {
      const encoded: Float32Array[] = [];
      for (const picture of pictures) encoded.push(await tower.encodeStep(picture, layout, signal));
      return encoded;
    },
  };
  const pictures = { frames: (given: FrameOptions) => stepPictures(media, layout, given) };
  const all = await frameVectors(pictures, encoder, time, options);
  const [values, ...deepstack] = splitLevels(all.values, time.steps, tower.levels);
  return withMean({ grid: layout.grid, values, deepstack }, tower.dim);
}
