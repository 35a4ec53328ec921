import type { TextNetwork } from './text-network.js';

/** A pretrained image model in memory, whose vectors lie in the same space as its text model's. */
export interface FrameNetwork {
  /** The width and height of the frames that it takes. */
  readonly size: number;
  /**
   * Gives a vector of unit length for each frame. The frames run as one batch.
   *
   * @param frames - `[size, size, 3]` RGB bytes each.
   */
  embed(frames: readonly Uint8Array[]): Promise<Float32Array[]>;
  dispose(): Promise<void>;
}

/** A pretrained model that has been found. Each load gives a new network, which the caller disposes. */
export interface Pretrained {
  /** Its name and the start of a digest, wherever it lies and however it was found. CLIP's vision tower is left out. */
  readonly id: string;
  /** Of all that decides its vectors: weights, tokenizer, pooling, preprocessing. In a browser, no vision tower. */
  readonly digest: string;
  load(): Promise<TextNetwork>;
  /** Only a CLIP model has it. */
  loadFrames?(): Promise<FrameNetwork>;
}

/** Loads a model's vision tower, and refuses a model that reads only text. */
export async function loadFramesOf(model: Pretrained): Promise<FrameNetwork> {
  if (model.loadFrames) return model.loadFrames();
  throw new Error(
    `${model.id} is a sentence model, which cannot read frames. They need a CLIP model, such as Xenova/clip-vit-base-patch32.`,
  );
}
