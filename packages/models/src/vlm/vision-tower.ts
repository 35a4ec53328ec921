import * as tf from '@tensorflow/tfjs';
import { type EncodeOptions, tidy } from '@vtg/core';
import { VtgError } from '@vtg/metrics';
import { type Normalization, normalize } from '../image/preprocessing.js';
import { PretrainedNetwork } from '../weights/pretrained-network.js';
import { expectTimes, type FrameSize, type TimedFrame, type VisualTokens } from './visual-tokens.js';

/** What a {@link VisionTower} gives. The caller disposes the tensors. */
export interface TowerOutputs {
  /** `[T, S, D]`, in the space of the decoder's embeddings. */
  readonly tokens: tf.Tensor3D;
  /** Qwen3-VL's features from earlier layers, `[T, S, D]` each. SmolVLM2 has none. */
  readonly deepstack: tf.Tensor3D[];
}

/** @internal What a tower has from its model's files, beside its sizes and weights. */
export interface TowerSettings {
  readonly id: string;
  readonly normalization: Normalization;
}

function join(parts: readonly Float32Array[]): Float32Array {
  const all = new Float32Array(parts.length * parts[0].length);
  for (const [at, part] of parts.entries()) all.set(part, at * part.length);
  return all;
}

function expectFrame({ pixels, width, height }: TimedFrame, first: FrameSize): void {
  const bytes = 3 * width * height;
  const fault = [
    (width !== first.width || height !== first.height) && `follows one of ${first.width} x ${first.height}`,
    pixels.length !== bytes && `must have ${bytes} RGB bytes, but has ${pixels.length}`,
  ].find(Boolean);
  if (fault) throw new VtgError('INVALID_ARGUMENT', `a frame of ${width} x ${height} pixels ${fault}.`);
}

/**
 * The part of SmolVLM2 or Qwen3-VL that turns frames into tokens for its language model, with Hugging Face's field names.
 * A Transformer reads the patches of one step, and each square of neighbouring patches then becomes one token:
 *
 * ```math
 * H_t = \mathrm{Projection}(\mathrm{PixelShuffle}(\mathrm{ViT}(\mathit{frames}_t))) \in \mathbb{R}^{S \times D}
 * ```
 *
 * @example
 * const tower = await loadVisionTower(await openModelFiles('HuggingFaceTB/SmolVLM2-256M-Video-Instruct'));
 * const { width, height } = tower.frameSize({ width: 1280, height: 720 }, 1);
 * const black = new Uint8Array(3 * width * height);
 * const { shape } = await tower.encode([{ pixels: black, width, height, time: 0 }]); // [1, S, D]
 */
export abstract class VisionTower extends PretrainedNetwork {
  /** Covers all that changes its tokens, except the type of the weights. */
  readonly id: string;
  /** How many frames make one step: 1 in SmolVLM2, and 2 in Qwen3-VL. */
  abstract readonly framesPerStep: number;
  private readonly normalization: Normalization;

  /** @internal Makes an empty tower. {@link loadVisionTower} gives a filled one. */
  constructor({ id, normalization }: TowerSettings) {
    super();
    this.id = id;
    this.normalization = normalization;
  }

  /**
   * The size to which the model's processor scales a video's frames, with no cropping. SmolVLM2 takes one square.
   * Qwen3-VL keeps the shape, and shares a budget of pixels among the frames.
   *
   * @param original - The size of the video.
   * @param frames - How many frames will be encoded.
   */
  abstract frameSize(original: FrameSize, frames: number): FrameSize;

  /** @param inputs.pixelValues - `[T · framesPerStep, 3, height, width]`, normalised: from -1 to 1 in both families. */
  abstract forward(inputs: { readonly pixelValues: tf.Tensor4D }): TowerOutputs;

  /** @internal The rows and columns of a step's tokens. It refuses a size that the tower does not take. */
  protected abstract gridOf(size: FrameSize): VisualTokens['grid'];

  /**
   * Turns a video's frames into visual tokens. It holds one step's frames at a time. As in Transformers, the last frame
   * is repeated to fill its step, and a step's time lies midway between its first frame's and its last's.
   *
   * @param frames - In order, and all of one size, such as {@link frameSize} gives.
   */
  async encode(
    frames: Iterable<TimedFrame> | AsyncIterable<TimedFrame>,
    { signal }: Pick<EncodeOptions, 'signal'> = {},
  ): Promise<VisualTokens> {
    const steps: { time: number; levels: Float32Array[] }[] = [];
    const waiting: { time: number; values: Float32Array }[] = [];
    const finishStep = async (size: FrameSize): Promise<void> => {
      const last = waiting[waiting.length - 1];
      const all = Array.from({ length: this.framesPerStep }, (_, at) => (waiting[at] ?? last).values);
      steps.push({ time: (waiting[0].time + last.time) / 2, levels: await this.encodeStep(all, size) });
      waiting.length = 0;
    };
    let size: FrameSize | undefined;
    let latest: number[] = [];
    for await (const frame of frames) {
      signal?.throwIfAborted();
      size ??= { width: frame.width, height: frame.height };
      this.gridOf(frame);
      expectFrame(frame, size);
      latest = [...latest.slice(-1), frame.time];
      expectTimes(latest);
      waiting.push({ time: frame.time, values: normalize(frame.pixels, this.normalization) });
      if (waiting.length === this.framesPerStep) await finishStep(size);
    }
    if (!size) throw new VtgError('INVALID_ARGUMENT', 'there are no frames to encode.');
    if (waiting.length > 0) await finishStep(size);

    const grid = this.gridOf(size);
    const [T, S] = [steps.length, grid[0] * grid[1]];
    const [values, ...deepstack] = steps[0].levels.map((_, level) => join(steps.map(({ levels }) => levels[level])));
    const times = steps.map(({ time }) => time);
    return { towerId: this.id, shape: [T, S, values.length / (T * S)], values, deepstack, grid, times };
  }

  /** One step's tokens, and then its DeepStack features. */
  private async encodeStep(frames: readonly Float32Array[], { width, height }: FrameSize): Promise<Float32Array[]> {
    const levels = tidy(() => {
      const pixelValues = tf.tensor4d(join(frames), [frames.length, 3, height, width]);
      const { tokens, deepstack } = this.forward({ pixelValues });
      return [tokens, ...deepstack];
    });
    return Promise.all(levels.map((level) => level.data<'float32'>())).finally(() => tf.dispose(levels));
  }
}
