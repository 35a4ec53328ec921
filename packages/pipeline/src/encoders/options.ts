import type { EncoderSettings } from '@vtg/core';
import type { DownloadProgress } from '@vtg/models';

/** How pretrained encoders are downloaded and run. */
export interface RuntimeOptions {
  /** In Node: where vectors and indexes are kept. Default: `VTG_CACHE`, or `vtg` in the user's cache folder. */
  readonly cache?: string;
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
