import type { Found, ModelCard, ModelDefinition, TextEncoder } from '@vtg/core';
import type { CitedMoment, F2GExtras } from '@vtg/f2g';
import type { Moment } from '@vtg/metrics';
import type { Pretrained } from '../encoders/pretrained.js';
import type { Cue, Media } from '../video/contracts.js';

/** Options of `createFinder`. A model is a name on the Hugging Face hub, or a folder (in a browser, its URL). */
export interface FinderOptions {
  /** The CLIP model that reads frames. Default `Xenova/clip-vit-base-patch32`, or the one that `model` names. */
  readonly clip?: string;
  /**
   * The sentence model that reads words. Default `Xenova/all-MiniLM-L6-v2`. With `model`, it is that model's text encoder,
   * and is needed only if that has moved.
   */
  readonly text?: string;
  /** False searches words alone, and needs no CLIP. Default true. */
  readonly frames?: boolean;
  /** A trained model: a run's folder, a checkpoint's path (in a browser, its URL), or its bytes. Default: no training. */
  readonly model?: string | Uint8Array;
  /** The definition of that model, if it is your own. */
  readonly definition?: ModelDefinition;
  /** Seconds from one frame to the next. Default 1; for words alone 2; for `model`, what it was trained on. */
  readonly step?: number;
  /** In Node: where models and the indexes of files are kept. Default: `VTG_CACHE`, or `vtg` in the user's cache folder. */
  readonly cache?: string;
  /** In Node. Default: one a core, up to 8. */
  readonly threads?: number;
  /** Hears of what is no error, such as a query that was cut. Default `console.warn`. */
  readonly onWarning?: (message: string) => void;
}

/** Timed words with no video. */
export interface Transcript {
  readonly cues: readonly Cue[];
  /** In seconds. Default: the end of the last cue. */
  readonly duration?: number;
}

/** The path (in Node) or the `File` of a video or of subtitles, a video's bytes, or timed words. */
export type Source = string | Blob | Uint8Array | Transcript;

/** How far indexing has come with the frames, and then with the words. */
export interface IndexProgress {
  readonly reads: 'frames' | 'words';
  readonly done: number;
  readonly total: number;
}

/** Options of {@link Finder.index}. */
export interface IndexingOptions {
  /** A video's words, in place of any subtitles beside or inside it. An empty list searches its frames alone. */
  readonly cues?: readonly Cue[];
  readonly onProgress?: (progress: IndexProgress) => void;
  readonly signal?: AbortSignal;
}

/** Options of {@link IndexedVideo.find}. */
export interface SearchOptions {
  /** The most moments. Default 5. */
  readonly top?: number;
  /** From 0 to 1: moments that score less are left out. The default rises with the video's length. */
  readonly minScore?: number;
}

/** A span in seconds with its score. F2G's also have a citation. */
export type FoundMoment = Moment & Partial<Pick<CitedMoment, 'citation' | 'answer'>>;

/** An answer with what lies behind it. */
export interface Search extends Found<FoundMoment>, Partial<Pick<F2GExtras['found'], 'pool'>> {
  /** The threshold that was used. */
  readonly minScore: number;
}

/** A video that is ready for any number of queries. */
export interface IndexedVideo extends Disposable {
  /** In seconds. */
  readonly duration: number;
  /** The words that are searched. */
  readonly cues: readonly Cue[];
  /** The moments that a sentence describes, best first. None means "nowhere". */
  find(query: string, options?: SearchOptions): Promise<FoundMoment[]>;
  /** The same, with the score curve and F2G's pool. */
  search(query: string, options?: SearchOptions): Promise<Search>;
  /** The index as a file, for {@link Finder.open} in Node or a browser. */
  toBytes(): Uint8Array;
  /** Frees a trained model's tensors. */
  dispose(): void;
}

/** Indexes videos. It loads each encoder when that is first needed, and may be used by many callers at once. */
export interface Finder {
  index(source: Source, options?: IndexingOptions): Promise<IndexedVideo>;
  /** Opens what {@link IndexedVideo.toBytes} gave. The encoders must be the same. */
  open(bytes: Uint8Array): Promise<IndexedVideo>;
  /** The default `minScore` for a search through this many seconds in all, of one video or of many. */
  minScore(seconds: number): number;
  /** Frees the encoders and the model, once the calls under way have ended. */
  dispose(): Promise<void>;
}

/** Bytes that were made from a source earlier, by a key. */
export interface Memo {
  get(key: readonly unknown[]): Promise<Uint8Array | undefined>;
  set(key: readonly unknown[], bytes: Uint8Array): Promise<void>;
}

/** An opened source. It has media, cues of its own, or both. */
export interface Input {
  readonly media?: Media;
  cues?(): Promise<Cue[] | undefined>;
  readonly memo?: Memo;
}

/** All that differs between Node and a browser. */
export interface Platform {
  findModel(model: string): Promise<Pretrained>;
  openInput(source: Exclude<Source, Transcript>, signal?: AbortSignal): Promise<Input>;
  readCheckpoint(model: string): Promise<Uint8Array>;
  /** A trained model's text encoder, unless that is one for `findModel`. */
  openText(
    location: string,
    card: ModelCard,
    isLanguageModel: boolean,
  ): Promise<(TextEncoder & Partial<Disposable>) | undefined>;
}
