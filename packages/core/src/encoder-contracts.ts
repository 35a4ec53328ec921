import type { QueryId, Span } from '@vtg/metrics';
import type { Module } from './nn/module.js';
import type { WeightType } from './ops/packing.js';
import type { Vectors } from './ops/sequence.js';
import type { Calibration } from './search/calibration.js';

// What turns text, frames or sound into something that a grounder reads.

/** Overrides of a pretrained sentence model's own settings. */
export interface EncoderSettings {
  /** How the tokens' vectors become the sentence's. */
  readonly pooling?: 'mean' | 'cls' | 'lasttoken' | 'max';
  /** The most tokens of a text. */
  readonly maxTokens?: number;
  /** Put before each query. */
  readonly queryPrefix?: string;
  /** Put before each text that is searched. */
  readonly passagePrefix?: string;
  /** Whether texts are put in lower case first. */
  readonly lowerCase?: boolean;
  /** Runs the model's ONNX export, if it has one. */
  readonly runtime?: 'onnx';
}

/** One text on the host, with a vector for each token. */
export interface EncodedText extends Vectors {
  /** The query itself, for a model that reads it as written. */
  readonly text?: string;
  /** Which tokens the encoder does not know. Their vectors are zero. */
  readonly unknown?: readonly boolean[];
  /** One vector for the whole text, if the encoder has one. */
  readonly sentence?: Float32Array;
  /** How each step of the video relates to this text, for a model that takes the `similarity`. */
  readonly similarity?: Vectors;
}

/** Turns texts into vectors on the host: `[L, dim]` for the tokens of each, and perhaps one for the sentence. */
export interface TextEncoder {
  /** Checkpoints store it, and refuse an encoder with another. */
  readonly id: string;
  readonly dim: number;
  /** The type of a pretrained model's weights. It is no part of the `id`, but caches keep each type's vectors apart. */
  readonly dtype?: WeightType;
  /** Whether it finds a query by its ID alone, and never reads the text. */
  readonly precomputed?: boolean;
  /** For such features: the array that it was told to read, where files have several. */
  readonly array?: string;
  /** Frees a network whose vectors are cached. It is loaded again if a new text needs it. */
  unload?(): Promise<void>;
  /** @param ids - The queries' IDs, by which an encoder of precomputed features finds them. */
  encode(texts: readonly string[], ids?: readonly (QueryId | undefined)[]): Promise<EncodedText[]>;
  /** A number for each of these words that it knows, to tell apart encoders that share an `id`. */
  fingerprint?(words: readonly string[]): Promise<Record<string, number>>;
  /** A few numbers for its vectors as a whole. They tell it apart if it knows none of the words that it is asked for. */
  summary?(): Promise<number[]>;
  /** Encodes the texts that are searched, if that differs from `encode`, which is for queries. */
  encodePassages?(texts: readonly string[], options?: EncodeOptions): Promise<EncodedText[]>;
  /** The longest beginning of a text that it takes. */
  truncate?(text: string, role: TextRole): Promise<string>;
  /** Turns its cosines into probabilities. Without it, a search's scores only rank. */
  readonly calibration?: Calibration;
  /** Whether it reads only English. A finder then gives it no other language. */
  readonly englishOnly?: boolean;
  /** Whether its vocabulary has a word whole. That tells a few English words from foreign ones. */
  hasToken?(word: string): Promise<boolean>;
  /** For a pretrained model, what opens it again: `owner/model@commit` or a folder, and the settings that were changed. */
  readonly location?: string;
  readonly settings?: EncoderSettings;
}

/** A query, or a passage that is searched. Some encoders give each its own prefix. */
export type TextRole = 'query' | 'passage';

/** Options of an encoder's longer calls. */
export interface EncodeOptions {
  /** Stops the work when it is aborted. */
  readonly signal?: AbortSignal;
}

/** Puts frames and queries in one space. Its `id` stands for both halves, and its `calibration` is for the two together. */
export interface FrameEncoder extends TextEncoder {
  /** The side of a frame, in pixels. */
  readonly size: number;
  /** How a picture becomes square: `stretch`, the default, resizes all of it, and `crop` keeps its centre. */
  readonly fit?: 'stretch' | 'crop';
  /** The usual seconds from one frame to the next. Default 2. */
  readonly step?: number;
  /** Gives `dim` values for each frame of `[size, size, 3]` RGB bytes. */
  encodeFrames(frames: readonly Uint8Array[], options?: EncodeOptions): Promise<Float32Array[]>;
}

/** A language model's tokenizer and chat template. */
export interface Chat {
  /** The token that ends a turn. */
  readonly end: number;
  /** Plain text as tokens. Whatever looks like a special token in it stays text. */
  encode(text: string): number[];
  decode(tokens: readonly number[]): string;
  /** The token of one character, such as a digit. */
  tokenOf(character: string): number;
  /** Whether free text may hold a token: it is known, and not special. */
  isPlain(token: number): boolean;
  /** The tokens before the text of the user's turn, and those from there to where the answer starts. */
  frame(system?: string): { readonly before: number[]; readonly after: number[] };
}

/**
 * A pretrained language model. It takes the place of a model's text encoder, so a checkpoint names it and refuses any
 * other. `encode` gives each text's token numbers, as vectors of width 1.
 */
export interface LanguageModel<Decoder extends Module = Module> extends TextEncoder, Disposable {
  /** What opens this very model again: a name with its revision, or a folder. */
  readonly location: string;
  /** The network, frozen. */
  readonly decoder: Decoder;
  readonly chat: Chat;
  /** Set by a vision-language model: the ID of the tower whose visual tokens it reads. */
  readonly towerId?: string;
  /** The width of those tokens. By it, tokens that name no tower are checked before training starts. */
  readonly towerDim?: number;
  dispose(): void;
}

/** A stretch of speech, in seconds from the first sample. */
export interface SpeechSegment extends Span {
  readonly text: string;
}

/** The next part of a transcript. */
export interface TranscriptPart {
  /** In the order of time. There may be none. */
  readonly segments: readonly SpeechSegment[];
  /** The seconds of sound that are now done. Work that is stopped goes on from here, with the rest of the sound. */
  readonly until: number;
  /** The language that is heard here, as a code such as `en`, once that is known. */
  readonly language?: string;
}

/** Options of {@link Transcriber.transcribe}. */
export interface TranscribeOptions {
  /** The spoken language, as a code such as `en`. Left out, the transcriber decides. */
  readonly language?: string;
  /** Where work goes on after a stop: the `language` of the last part. */
  readonly lastLanguage?: string;
  /** Stops the work when it is aborted. */
  readonly signal?: AbortSignal;
}

/** Turns speech into timed text. */
export interface Transcriber {
  /** Covers all that changes a result, since transcripts are cached by it. */
  readonly id: string;
  /** The samples a second that it takes. */
  readonly sampleRate: number;
  /** @param sound - Consecutive pieces of one channel, with samples from -1 to 1. */
  transcribe(
    sound: AsyncIterable<Float32Array> | Iterable<Float32Array>,
    options?: TranscribeOptions,
  ): AsyncIterable<TranscriptPart>;
}
