import type { VtgError } from '@vtg/metrics';
import type { RuntimeOptions } from '../encoders/options.js';
import type { FinderOptions } from '../finder/contracts.js';

/** How far extraction has come: in videos, or for files of captions and for visual tokens in clips. */
export interface ExtractProgress {
  readonly unit: 'videos' | 'clips';
  readonly done: number;
  readonly total: number;
}

/** What the visual tokens that are still missing will take. */
export interface ExtractEstimate {
  /** How many videos are to be encoded. */
  readonly videos: number;
  /** How many clips they have in all. */
  readonly clips: number;
  /** At the pace of the first clips, if no frame is skipped. */
  readonly seconds: number;
  /** On the disk. */
  readonly bytes: number;
}

/** Options of `extractFeatures`. Give `text` to read captions or subtitles, and otherwise frames are read. */
export interface ExtractOptions
  extends RuntimeOptions,
    Pick<FinderOptions, 'clip' | 'text' | 'textSettings' | 'language' | 'skipSimilar'> {
  /** The folder of features. */
  readonly out: string;
  /** In place of `clip`: a vision-language model, by name or folder. The features are then its visual tokens. */
  readonly reasoner?: string;
  /** The seconds of a clip. Default: those of `out`, or else 2, and for CLIP 1. */
  readonly step?: number;
  /** Is told how far the work is. */
  readonly onProgress?: (progress: ExtractProgress) => void;
  /** For visual tokens, it is told before the long work begins. */
  readonly onEstimate?: (estimate: ExtractEstimate) => void;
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
