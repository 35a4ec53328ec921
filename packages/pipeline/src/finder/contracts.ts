import type {
  Calibration,
  EncoderSettings,
  Found,
  FrameEncoder,
  ModelCard,
  ModelDefinition,
  TextEncoder,
  Trace,
  Transcriber,
  Vectors,
  WeightType,
} from '@vtg/core';
import type { CitedMoment, F2GExtras } from '@vtg/f2g';
import type { Moment, Span } from '@vtg/metrics';
import type { PretrainedEncoder, PretrainedTranscriber } from '@vtg/models';
import type { RuntimeOptions } from '../encoders/options.js';
import type { Tower } from '../encoders/tower.js';
import type { Cue, Media, WordOptions, Words } from '../video/contracts.js';

/** What turns cosines into probabilities, for the encoder of frames and for that of words. */
export interface Calibrations {
  readonly frames?: Calibration;
  readonly words?: Calibration;
}

/**
 * Options of `createFinder`. A model is a name on the Hugging Face hub, `name@revision`, a folder (in a browser, its URL),
 * or an encoder of your own.
 */
export interface FinderOptions extends RuntimeOptions {
  /** The model that reads frames. Default `google/siglip-base-patch16-224`, or the one that `model` or an index names. */
  readonly clip?: string | FrameEncoder;
  /**
   * The sentence model that reads words. Default `sentence-transformers/all-MiniLM-L6-v2`, and for other languages than
   * English `sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2`. With `model`, it is that model's text encoder,
   * and is needed only if that has moved.
   */
  readonly text?: string | TextEncoder;
  /** In place of the sentence model's own pooling, token limit and prefixes. */
  readonly textSettings?: EncoderSettings;
  /** In place of the encoders' own, as {@link Finder.calibrate} gives it. */
  readonly calibration?: Calibrations;
  /**
   * The Whisper model that transcribes a file with sound and no subtitles, or a transcriber of your own. False leaves
   * speech alone. Default `openai/whisper-base`.
   */
  readonly speech?: string | Transcriber | false;
  /**
   * The subtitles or the sound track to read, where a file has several, and the language of its speech: a code such as
   * `de`, or a name such as `German`. Default: the speech's is detected.
   */
  readonly language?: string;
  /** False searches words alone, and needs no model of frames. Default true. */
  readonly frames?: boolean;
  /** A trained model: a run's folder, a checkpoint's path (in a browser, its URL), or its bytes. Default: no training. */
  readonly model?: string | Uint8Array;
  /** The definition of that model, if it is your own. */
  readonly definition?: ModelDefinition;
  /** Paths of that model's modules. Each search then also gives their `traces`, takes longer, and waits for the one before it. */
  readonly capture?: readonly string[];
  /**
   * Where the models run. It sets tfjs's backend, which the whole program shares. The default, `auto`, keeps a backend that
   * is active. Otherwise it is a hardware GPU in a browser that has one, and the CPU elsewhere. If a GPU fails, the finder
   * warns and goes on with the CPU.
   */
  readonly device?: 'auto' | 'cpu' | 'webgpu';
  /** Seconds from one frame to the next. Default 2; for CLIP 1; for `model`, what it was trained on. */
  readonly step?: number;
  /**
   * Whether a frame that hardly differs from the last one encoded gets that one's vector, which saves most of the time
   * for slides and fixed cameras. Default true.
   */
  readonly skipSimilar?: boolean;
}

/** Timed words with no video. */
export interface Transcript {
  readonly cues: readonly Cue[];
  /** In seconds. Default: the end of the last cue. */
  readonly duration?: number;
}

/** What {@link Finder.transcribe} heard. A finder can index it. */
export interface Speech extends Transcript {
  readonly duration: number;
  /** A code such as `en`. It is left out if nothing is said. */
  readonly language?: string;
  /** What was left out, such as other sound tracks. */
  readonly notes: readonly string[];
}

/** The path (in Node) or the `File` of a video, of sound or of subtitles, a video's bytes, or timed words. */
export type Source = string | Blob | Uint8Array | Transcript;

/** How far indexing has come with the seconds of speech, then with the cues of the words, and then with the frames. */
export interface IndexProgress {
  readonly reads: 'speech' | 'frames' | 'words';
  readonly done: number;
  readonly total: number;
}

/** Options of {@link Finder.index}. */
export interface IndexingOptions {
  /** A video's words, in place of its subtitles and its speech. An empty list searches its frames alone. */
  readonly cues?: readonly Cue[];
  /** In place of the finder's `language`. */
  readonly language?: string;
  /** Is told how far the work is. */
  readonly onProgress?: (progress: IndexProgress) => void;
  /** Hears of this source's flaws, in place of the finder's `onWarning`. */
  readonly onWarning?: (message: string) => void;
  /** Stops the work when it is aborted. */
  readonly signal?: AbortSignal;
}

/** Options of {@link IndexedVideo.find}. */
export interface SearchOptions {
  /** The most moments. Default 5. */
  readonly top?: number;
  /** From 0 to 1: moments that score less are left out. The default rises with the video's length. */
  readonly minScore?: number;
  /** The query's language, such as `en`, for when it is taken for another. Default: it is detected. */
  readonly queryLanguage?: string;
  /** Hears that this query was cut, in place of the finder's `onWarning`. */
  readonly onWarning?: (message: string) => void;
}

/** A span in seconds, with its score and its evidence. F2G's also have a citation. */
export interface FoundMoment extends Moment, Partial<Pick<CitedMoment, 'citation' | 'answer'>> {
  /** What fits the query here: the frames, the words, or both. The better match comes first. */
  readonly matched: readonly ('frames' | 'words')[];
  /** The words that are spoken in it, if any are. */
  readonly text?: string;
}

/** An answer with what lies behind it. */
export interface Search extends Found<FoundMoment>, Partial<Pick<F2GExtras['found'], 'pool'>> {
  /** When no moment reaches the threshold, the best of those below it. */
  readonly closest?: FoundMoment;
  /** The threshold that was used. */
  readonly minScore: number;
  /** Whether a score is a probability. If not, scores only rank, and there is no threshold by default. */
  readonly calibrated: boolean;
  /** What was not searched, such as a second sound track. */
  readonly notes: readonly string[];
  /** What the modules that the finder's `capture` names computed along the video. */
  readonly traces?: readonly Trace[];
}

/** A query with its right answer, for {@link Finder.calibrate}. */
export interface Label {
  readonly video: Source;
  readonly query: string;
  /** Where the video shows it, in seconds. */
  readonly spans?: readonly Span[];
  /** True if the video does not show it. */
  readonly absent?: boolean;
}

/** Names the encoder of a track, so that a query can be put in the same space. It is plain data. */
export interface VectorSpace {
  readonly reads: 'frames' | 'words';
  /** The encoder's ID. */
  readonly encoder: string;
  /** Its name and revision, if it is from the hub. An index may be shared, so it holds no path. */
  readonly model?: string;
  readonly settings?: EncoderSettings;
}

/** A vector for each step of a video. A step in which nothing is said has zeros for its words. */
export interface VectorTrack extends VectorSpace, Vectors {}

/** An index as plain data. */
export interface VideoVectors {
  /** In seconds. */
  readonly duration: number;
  /** Seconds from one vector to the next. */
  readonly step: number;
  /** The frames, the words, or both. */
  readonly tracks: readonly VectorTrack[];
  readonly cues: readonly Cue[];
  /** What was left out of the index. */
  readonly notes: readonly string[];
}

/** A share of the work on one video: its words, or its frames from the step `from` up to, but not including, `to`. */
export type VideoPart =
  { readonly reads: 'words' } | { readonly reads: 'frames'; readonly from: number; readonly to: number };

/** A video that is ready for any number of queries. */
export interface IndexedVideo extends Disposable {
  /** In seconds. */
  readonly duration: number;
  /** The words that are searched. */
  readonly cues: readonly Cue[];
  /** The moments that a sentence describes, best first. None means "nowhere". */
  find(query: string, options?: SearchOptions): Promise<FoundMoment[]>;
  /** The same, with the closest moment where there is none, the score curve and F2G's pool. */
  search(query: string, options?: SearchOptions): Promise<Search>;
  /** The index as a file, for {@link Finder.open} in Node or a browser. */
  toBytes(): Uint8Array;
  /** A copy of the index as plain data, for a database of your own. */
  toVectors(): VideoVectors;
  /** Frees a trained model's tensors. */
  dispose(): void;
}

/** Indexes videos. It loads each encoder when that is first needed, and may be used by many callers at once. */
export interface Finder {
  /** Reads and encodes a video, its sound or its subtitles, so that each query is quick. */
  index(source: Source, options?: IndexingOptions): Promise<IndexedVideo>;
  /** What is said in a video or a sound file, whether or not it has subtitles. */
  transcribe(source: Exclude<Source, Transcript>, options?: Omit<IndexingOptions, 'cues'>): Promise<Speech>;
  /** Opens what {@link IndexedVideo.toBytes} or {@link IndexedVideo.toVectors} gave, with the encoders that it names. */
  open(index: Uint8Array | VideoVectors): Promise<IndexedVideo>;
  /** A query's vector, of unit length. The higher its cosine with a vector of that space, the better they match. */
  encodeQuery(
    query: string,
    space: VectorSpace,
    options?: Pick<SearchOptions, 'queryLanguage' | 'onWarning'>,
  ): Promise<Float32Array>;
  /**
   * Encodes a part of a source, so that several machines can share a long one. The result has the whole source's duration,
   * and no track if the part is empty. Its vectors are not cached.
   */
  encodePart(source: Source, part: VideoPart, options?: IndexingOptions): Promise<VideoVectors>;
  /**
   * Fits the option `calibration` for this finder's encoders. It needs 10 queries with spans, in two videos or more, and a few
   * hundred give a steady result.
   */
  calibrate(labels: readonly Label[], options?: Omit<IndexingOptions, 'cues'>): Promise<Calibrations>;
  /**
   * The default `minScore` for a search through this many seconds in all, of one video or of many. It is 0 once a video has
   * been read by an encoder with no calibration.
   */
  minScore(seconds: number): number;
  /** Frees the encoders and the model, once the calls under way have ended. */
  dispose(): Promise<void>;
}

/** Bytes that were made from a source earlier, by a key. */
export interface Memo {
  get(key: readonly unknown[]): Promise<Uint8Array | undefined>;
  set(key: readonly unknown[], bytes: Uint8Array): Promise<void>;
}

/** The records of work that is not finished, oldest first. One that is read may be torn, or be there twice. */
export interface Journal {
  read(): AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
  append(record: Uint8Array): Promise<void>;
  remove(): Promise<void>;
}

/** An opened source. It has media, cues of its own, or both. */
export interface Input {
  readonly media?: Media;
  words?(options: WordOptions): Promise<Words>;
  readonly memo?: Memo;
  /** The source's journal for a key, if it has a place for one. */
  journal?(key: readonly unknown[]): Promise<Journal>;
  /** The same for a transcript, whose journal stays once it is whole. */
  transcript?(key: readonly unknown[]): Promise<Journal>;
}

/** All that differs between Node and a browser. */
export interface Platform {
  /** Whether a hardware GPU is used without being asked for. */
  readonly prefersGpu?: boolean;
  openEncoder(model: string, settings: EncoderSettings, storedDtype?: WeightType): Promise<PretrainedEncoder>;
  openTower(model: string, storedDtype?: WeightType): Promise<Tower>;
  openTranscriber(model: string): Promise<PretrainedTranscriber>;
  openInput(source: Exclude<Source, Transcript>, signal?: AbortSignal): Promise<Input>;
  readCheckpoint(model: string): Promise<{ bytes: Uint8Array; path?: string }>;
  /** What opens a checkpoint's text encoder here, and the encoder that made its features. */
  locateEncoders(card: ModelCard, checkpoint?: string): Promise<{ text?: string; features?: string }>;
  /** A trained model's text encoder, unless that is one for `openEncoder`. */
  openText(
    location: string,
    card: ModelCard,
    isLanguageModel: boolean,
  ): Promise<(TextEncoder & Partial<Disposable>) | undefined>;
}
