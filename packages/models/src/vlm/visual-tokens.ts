import { VtgError } from '@vtg/metrics';

/** The size of a picture, in pixels. */
export interface FrameSize {
  readonly width: number;
  readonly height: number;
}

/** A frame of a video. */
export interface TimedFrame extends FrameSize {
  /** `[height, width, 3]` RGB bytes. */
  readonly pixels: Uint8Array;
  /** In seconds from the video's start. */
  readonly time: number;
}

/**
 * A video as a language model reads it: `T` steps of `S` tokens of width `D`. A step is one frame in SmolVLM2, and two
 * in Qwen3-VL. It is plain data, which can be stored and needs no disposing.
 */
export interface VisualTokens {
  /** The `id` of the {@link VisionTower} that made them. */
  readonly towerId: string;
  readonly shape: readonly [T: number, S: number, D: number];
  /** `[T, S, D]`. */
  readonly values: Float32Array;
  /** Qwen3-VL's features from earlier layers of the tower, `[T, S, D]` each. With none, DeepStack is off. */
  readonly deepstack: readonly Float32Array[];
  /** How a step's `S` tokens lie in the picture, row by row. */
  readonly grid: readonly [rows: number, columns: number];
  /** `[T]`: the time of each step, in seconds. */
  readonly times: readonly number[];
}

/** Throws unless these are times in seconds, in order. */
export function expectTimes(times: readonly number[]): void {
  const at = times.findIndex((time, step) => !(Number.isFinite(time) && time >= (times[step - 1] ?? 0)));
  if (at < 0) return;
  const place = at > 0 ? `follows ${times[at - 1]}` : 'comes first';
  throw new VtgError('INVALID_ARGUMENT', `times must be seconds from 0 up, in order, but ${times[at]} ${place}.`);
}

/** Throws unless the parts of some tokens agree with their shape, and that with a decoder's width. */
export function expectWhole({ shape, values, deepstack, grid, times }: VisualTokens, width: number): void {
  const [T, S, D] = shape;
  const misfit = [values, ...deepstack].find(({ length }) => length !== T * S * D);
  const fault = [
    !(T * S > 0) && 'are empty',
    D !== width && `do not have the decoder's width, ${width}`,
    misfit && `come with ${misfit.length} values`,
    grid[0] * grid[1] !== S && `come with a grid of ${grid.join(' x ')}`,
    times.length !== T && `come with ${times.length} times`,
  ].find(Boolean);
  if (fault) throw new VtgError('INVALID_ARGUMENT', `visual tokens of shape [${shape.join(', ')}] ${fault}.`);
}
