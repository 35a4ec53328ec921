import type { WeightType } from '@vtg/core';
import type { FrameSize } from '@vtg/models';
import type { StepLayout } from '@vtg/models/internal';

/** The vision tower of a vision-language model. Its weights are loaded when it is first run. */
export interface Tower {
  readonly id: string;
  readonly location: string;
  readonly dtype: WeightType;
  /** The width of a token. */
  readonly dim: number;
  /** How many arrays of tokens it gives: one, and one for each level of DeepStack. */
  readonly levels: number;
  layoutFor(picture: FrameSize): StepLayout;
  /**
   * @param pixels - A step's frames, one after the other.
   * @returns `[levels, S, D]`, rounded to half precision.
   */
  encodeStep(pixels: Uint8Array, layout: StepLayout, signal?: AbortSignal): Promise<Float32Array>;
  unload(): Promise<void>;
}

/** Tells a tower from an encoder that gives one vector for each frame. */
export const isTower = (encoder: object): encoder is Tower => 'encodeStep' in encoder;
