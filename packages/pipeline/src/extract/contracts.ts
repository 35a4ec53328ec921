import type { VtgError } from '@vtg/metrics';
import type { RuntimeOptions } from '../encoders/options.js';
import type { FinderOptions } from '../finder/contracts.js';

/** How far extraction has come: in videos, or for files of captions in clips. */
export interface ExtractProgress {
  readonly unit: 'videos' | 'clips';
  readonly done: number;
  readonly total: number;
}

/** Options of `extractFeatures`. Give `text` to read captions or subtitles, and otherwise frames are read. */
export interface ExtractOptions
  extends RuntimeOptions,
    Pick<FinderOptions, 'clip' | 'text' | 'textSettings' | 'language' | 'skipSimilar'> {
  /** The folder of features. */
  readonly out: string;
  /** The seconds of a clip. Default: those of `out`, or else 2, and for CLIP 1. */
  readonly step?: number;
  /** Is told how far the work is. */
  readonly onProgress?: (progress: ExtractProgress) => void;
  /** Stops the work when it is aborted. */
  readonly signal?: AbortSignal;
}

/** What `extractFeatures` did. */
export interface Extracted {
  /** The number of videos whose features were written. */
  readonly written: number;
  /** The number whose features were there already. */
  readonly kept: number;
  /** An error for each file that could not be read, with its name. */
  readonly failed: readonly VtgError[];
}
