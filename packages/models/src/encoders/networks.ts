import type { Vectors } from '@vtg/core';
import type { ModelFiles } from '../hub/model-files.js';
import type { Preprocessing } from '../image/preprocessing.js';

/** A network in memory. It gives one result for each item of a batch. */
export interface Network<Input, Output> {
  run(batch: readonly Input[]): Promise<Output[]>;
  dispose(): void | Promise<void>;
}

/** A vector for each token, and one for the whole text if the network does its own pooling. */
export interface TextOutput extends Vectors {
  readonly pooled?: Float32Array;
}

/** From a text's tokens. */
export type TextNetwork = Network<readonly number[], TextOutput>;

/** From a frame's `[3, size, size]` normalised values. */
export type FrameNetwork = Network<Float32Array, Float32Array>;

/** The image half of a model that reads both frames and text. */
export interface FrameTower {
  readonly preprocessing: Preprocessing;
  readonly fit: 'stretch' | 'crop';
  /** The usual seconds from one frame to the next. */
  readonly step: number;
  load(signal?: AbortSignal): Promise<FrameNetwork>;
}

/** What runs one pretrained model. Nothing is loaded until it is asked for. */
export interface Networks {
  /** The start of the encoder's ID. */
  readonly name: string;
  readonly dim: number;
  /** The most tokens that the text network has positions for. */
  readonly positions: number;
  /** Whether texts of different lengths may share a batch. */
  readonly pads: boolean;
  /** Whether the text network gives a sentence's vector itself. */
  readonly pools?: boolean;
  /** Every file of weights. */
  readonly weights: readonly string[];
  /** The SHA-256 of `preamble` and of the weights that read text, in hexadecimal. */
  digest(preamble: string): Promise<string>;
  loadText(signal?: AbortSignal): Promise<TextNetwork>;
  readonly frames?: FrameTower;
}

/** Another way to run models than this package's own networks. */
export interface Adapter {
  /** Whether the model has files that the adapter runs. */
  takes(files: ModelFiles): Promise<boolean>;
  open(files: ModelFiles): Promise<Networks>;
}
