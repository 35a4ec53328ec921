import type { EncoderSettings, WeightType } from '@vtg/core';
import type { DownloadProgress } from '@vtg/models';

/** How pretrained encoders are downloaded and run. */
export interface RuntimeOptions {
  /** In Node: where vectors, indexes and converted weights are kept. Default: `VTG_CACHE`, or `vtg` in the user's cache folder. */
  readonly cache?: string;
  /**
   * The type in which a model's weights are stored: `int8`, the default and the fastest, `bf16`, or `f32`, which is exact.
   * What was made with one type can be used with another. A checkpoint's default is the type that it was trained with.
   */
  readonly dtype?: WeightType;
  /** In Node. Default: one a core, up to 8. */
  readonly threads?: number;
  /** A mirror that models' names are looked up on. Default: `HF_ENDPOINT` in Node, or else the Hugging Face hub. */
  readonly hub?: string;
  /** Hears of a model's download. */
  readonly onDownload?: (progress: DownloadProgress) => void;
  /** Hears of what is no error, such as a query that was cut. Default `console.warn`. */
  readonly onWarning?: (message: string) => void;
}

/** Options of `openTextModel`. */
export interface OpenTextModelOptions extends RuntimeOptions {
  /** In place of the model's own pooling, token limit and prefixes. */
  readonly settings?: EncoderSettings;
}
