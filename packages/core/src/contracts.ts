import type * as tf from '@tensorflow/tfjs';
import type { Moment, QueryId, Span } from '@vtg/metrics';
import type { EncodedText, EncoderSettings, TextEncoder } from './encoder-contracts.js';
import type { Module } from './nn/module.js';
import type { Context } from './ops/context.js';
import type { Mask } from './ops/mask.js';
import type { Sequence, Vectors } from './ops/sequence.js';
import type { StepSpan, TimeBase } from './spans/time-base.js';
import type { Weights } from './train/contracts.js';

/** What a vision tower made of each step of a video, on the host. It is never normalised. */
export interface StepTokens {
  /** How a step's `S` tokens lie in the picture, row by row: `S = rows * columns`. */
  readonly grid: readonly [rows: number, columns: number];
  /** `[T, S, D]`. */
  readonly values: Float32Array;
  /** Qwen3-VL's features from earlier layers of the tower, `[T, S, D]` each. */
  readonly deepstack: readonly Float32Array[];
}

/** One video as vectors over time, on the host. */
export interface Features extends Vectors, TimeBase {
  /** Names the model that made the vectors. */
  readonly encoder?: string;
  /** For a vision-language model. `values` is then their mean at each step, and `encoder` is the tower's ID. */
  readonly visualTokens?: StepTokens;
}

/** How to make more features of one kind. */
export interface FeatureSource {
  /** A pretrained model's name, as `owner/model@revision`, or its folder. */
  readonly model: string;
  readonly reads: 'frames' | 'words';
  /** Set if it is a vision-language model, and the features are its tower's visual tokens. */
  readonly tower?: true;
  readonly settings?: EncoderSettings;
}

/** Features by video name, read on demand. */
export interface FeatureStore {
  /** Where they are, for messages. */
  readonly location: string;
  readonly encoder?: string;
  readonly source?: FeatureSource;
  /** Seconds from one row to the next. Without it, a video's rows spread evenly over its duration. */
  readonly step?: number;
  /** The array that it was told to read, where files have several. */
  readonly array?: string;
  /** The names of its videos, if it can list them. */
  readonly videos?: readonly string[];
  /** The stores that it joins, if it does. */
  readonly parts?: readonly FeatureStore[];
  /** The caller must not change the values. Without `duration`, the video has the stored one, or ends with its last row. */
  read(video: string, duration?: number): Promise<Features>;
}

/** Bytes by name, from a folder, a server or memory. */
export interface FileSource {
  /** A file's full name, for messages. */
  locate(name: string): string;
  /** Its length in bytes. */
  size(name: string): Promise<number>;
  /**
   * The file, or its bytes from `start` up to `end` or its own end.
   *
   * @param range.into - Room for them, which the source may use in place of making more.
   */
  read(
    name: string,
    range?: { readonly start: number; readonly end: number; readonly into?: Uint8Array },
  ): Promise<Uint8Array>;
}

/** A padded batch of texts. */
export interface Tokens extends Sequence {
  /** True at tokens that the encoder does not know. Left out if there are none. */
  readonly unknown?: Mask;
  /** `[B, T, 4]`, under the video's mask, for a model that takes the `similarity`. */
  readonly similarity?: Sequence;
}

/** Videos, with any events that are known in them. */
export interface VideoBatch {
  readonly video: Sequence;
  readonly times: readonly TimeBase[];
  /** Each row's true spans in seconds, in random order. */
  readonly spans: readonly (readonly Span[])[];
  /** The same spans in steps. */
  readonly targets: readonly (readonly StepSpan[])[];
  /** For a model that reads them: each row's, with the row's own steps. Rows with the very same video may share one. */
  readonly visualTokens?: readonly StepTokens[];
  /** Each row's video, by its name in the annotations. Only a batch made by hand can lack this and `offsets`. */
  readonly videoIds?: readonly string[];
  /** The second of the whole video at which each row's crop starts. `spans` count from there. */
  readonly offsets?: readonly number[];
}

/** Pairs of a video and a query, each with at least one true span. */
export interface Batch extends VideoBatch {
  readonly query: Tokens;
  /** Each row's query, by its ID in the annotations. Only a batch made by hand can lack this and `saliency`. */
  readonly queryIds?: readonly QueryId[];
  /**
   * For each row whose annotation rates its clips, one rating for each step, cropped and pooled with the video. It is
   * the annotators' mean, from 0 to 4. An unrated clip counts as 0.
   */
  readonly saliency?: readonly (Float32Array | undefined)[];
  /** Each query as written, with its answer in words if the data have one. */
  readonly texts?: readonly { readonly query: string; readonly answer?: string }[];
  /** In batches by video: for each row, the first one that has the very same video. */
  readonly firstRows?: readonly number[];
}

/** Named scalars, already weighted. The trainer minimises their sum, and logs each. */
export type Losses = Record<string, tf.Scalar>;

/** Numbers by name, as a run logs them. */
export type Figures = Readonly<Record<string, number>>;

/** Anything that the trainer can train. */
export interface Trainable<B = Batch, Prepared = unknown> extends Module {
  /** Work that needs predictions on the host, such as matching. It gives plain data, and draws what `loss` will draw. */
  prepare?(batch: B, ctx: Context): Promise<Prepared>;
  /** The named terms of the loss. The trainer minimises their sum. */
  loss(batch: B, prepared: Prepared, ctx: Context): Losses;
  /** A sentence for each part that does not work, going by the held-out figures of the epoch that is kept. */
  faults?(figures: Figures): string[];
}

/** Options of {@link VideoIndex.find}. */
export interface FindOptions {
  /** The most moments to return. Default 1. */
  readonly limit?: number;
  /** A moment is passed over if its IoU with a better one is above this. Default 0.5. */
  readonly overlap?: number;
  /** The query's ID, for a text encoder of precomputed features. */
  readonly id?: QueryId;
}

/** The answer to one query, in seconds. */
export interface Found<M extends Moment = Moment> {
  /** Best first. */
  readonly moments: M[];
  /** How well each stretch of `step` seconds fits the query. */
  readonly saliency?: { readonly step: number; readonly scores: number[] };
}

/** What one kind of grounder adds to the options of `find`, and to its answers. By default, nothing. */
export interface Extras {
  readonly options: object;
  readonly found: object;
}

/** The answers to one query from each window of a long video, with the means to put them on the whole video's clock. */
export interface WindowAnswers<M extends Moment = Moment, X extends Extras = Extras> {
  /** In the order of the windows. Each one's times count from its own window's start. */
  readonly answers: readonly (Found<M> & X['found'])[];
  /** Moves a span from the times of `answers[window]` to those of the whole video. */
  shift<S extends Span>(span: S, window: number): S;
  /** One score for each step of the video, from one curve for each window, spread evenly over that window. */
  joinCurves(curves: readonly (readonly number[])[]): number[];
}

/** What {@link VideoIndex.joinWindows} gives. */
export interface JoinedWindows<M extends Moment = Moment, X extends Extras = Extras> {
  /** For each window, its moments with all their times shifted. */
  readonly moments: readonly (readonly M[])[];
  /** The grounder's own fields of the answer, for the whole video. */
  readonly extras: X['found'];
}

/** A video that is ready for any number of queries. */
export interface VideoIndex<M extends Moment = Moment, Query = string, X extends Extras = Extras> extends Disposable {
  /** The moments that fit the query, the best first. */
  find(query: Query, options?: FindOptions & X['options']): Promise<Found<M> & X['found']>;
  /**
   * Tells `windowed` how to join answers that hold more than spans and saliency. Without it, only each moment's `start`
   * and `end` are shifted, and the answers' extras are left out. An index that wraps another must pass it on.
   */
  joinWindows?(windows: WindowAnswers<M, X>): JoinedWindows<M, X>;
  /** What indexing computed, if the model can store that. */
  save?(): Promise<Uint8Array>;
  dispose(): void;
}

/** Options of {@link Grounder.index}. */
export interface IndexOptions {
  /** What `save` gave for the same model and features. It is used in place of computing it again. */
  readonly saved?: Uint8Array;
  /** Stops the indexing of a long video. */
  readonly signal?: AbortSignal;
}

/** Index once, ask many times. */
export interface Grounder<M extends Moment = Moment, Query = string, X extends Extras = Extras> {
  /** Does the work that does not depend on the query. */
  index(features: Features, options?: IndexOptions): Promise<VideoIndex<M, Query, X>>;
}

/** The validation data of a run, after an epoch. */
export interface HeldOut<M extends Moment = Moment, X extends Extras = Extras> {
  /** Each query's video and true spans, and the model's answer. */
  readonly cases: readonly {
    readonly video: string;
    readonly duration: number;
    readonly spans: readonly Span[];
    readonly found: Found<M> & X['found'];
  }[];
  /** The same queries, uncropped. Each batch is read when it is asked for, and disposed after its turn. */
  readonly batches: AsyncIterable<Batch>;
}

/** A network that trains on batches, and answers encoded queries about features that are already preprocessed. */
export interface GroundingModel<M extends Moment = Moment, X extends Extras = Extras>
  extends Trainable,
    Grounder<M, EncodedText, X> {
  /** Figures that show whether each part works. They are logged beside the validation scores. */
  health?(heldOut: HeldOut<M, X>): Promise<Figures>;
}

/** What the data decide about a model. */
export interface ModelInputs {
  /** The width of the video features. */
  readonly videoDim: number;
  /** The width of the token vectors. */
  readonly textDim: number;
  /** Whether each query comes with its similarity to the video. Default false. */
  readonly similarity?: boolean;
  /** The text encoder itself. */
  readonly text?: TextEncoder;
  /** The most tokens that a query has. */
  readonly maxTokens?: number;
  /** Set if the model reads visual tokens, as it does when `text` is a vision-language model. */
  readonly visualTokens?: {
    /** The largest in the training set. */
    readonly grid: StepTokens['grid'];
    /** No video that it is given has more steps. */
    readonly maxSteps: number;
    /** The tower that made them, if the features name it. */
    readonly towerId?: string;
  };
  /** Decides the initial weights. */
  readonly seed?: number;
}

type Section = Readonly<Record<string, unknown>>;

/** Settings that replace the defaults, by section. */
export interface Preset {
  readonly model?: Section;
  readonly data?: Section;
  readonly trainer?: Section;
  /** Trainer settings for single stages, under the keys `stage1`, `stage2` and so on. */
  readonly [stage: `stage${number}`]: Section | undefined;
}

/** Some parts of a network under a loss that needs no query. It may add parts of its own, which are not kept. */
export interface StageModel extends Trainable<VideoBatch> {
  /** Scores for the log, on held-out videos. The caller disposes each batch. */
  validate?(batches: AsyncIterable<VideoBatch>): Promise<Record<string, number>>;
}

/** A stage of training that comes before the one on queries. */
export interface Stage<Options extends object = object> {
  /** What it trains, for people. */
  readonly name: string;
  /** Features alone, or also the spans of events. */
  readonly needs: 'videos' | 'spans';
  /** @param network - What the definition's `create` made of the same options. */
  create(network: GroundingModel, options: Options & ModelInputs): StageModel;
}

/** What a model must be given, beside its features. */
export interface ModelNeeds {
  /** Whether its `text` is any {@link TextEncoder}, or must be a {@link LanguageModel}. */
  readonly text: 'encoder' | 'language-model';
}

/** What changed from one version of a {@link ModelDefinition} to the next. */
export interface ModelMigration {
  /** The next version's options for the same model. */
  options?(options: Readonly<Record<string, unknown>>): Readonly<Record<string, unknown>>;
  /**
   * The next version's weights, by dotted path. Give back each array that does not change as the same object, under its
   * old path or a new one: a resumed run then keeps the optimiser's state for it.
   *
   * @param stage - Set if they come from a stage before training on queries. They are then only that stage's.
   */
  weights?(weights: Weights, stage?: number): Weights;
}

/** How to build one kind of model. A checkpoint stores the kind, the version and the options, and never code. */
export interface ModelDefinition<
  Options extends object = object,
  M extends Moment = Moment,
  X extends Extras = Extras,
> {
  readonly kind: string;
  /** Raise it when weights saved earlier no longer mean the same. */
  readonly version: number;
  /** Under each earlier version, the way to the next. With them, older checkpoints and runs still open. */
  readonly migrations?: Readonly<Record<number, ModelMigration>>;
  /** Every option that settings may change, with its default. The values must survive JSON. */
  readonly defaults?: Options;
  /** The data and trainer settings that suit this model, where they are not the general defaults. */
  readonly settings?: Omit<Preset, 'model'>;
  readonly presets?: Readonly<Record<string, Preset>>;
  /** Stages 1, 2 and so on. Training on queries follows them, as the last stage. */
  readonly stages?: readonly Stage<Options>[];
  /** The name of the preset under which it needs a language model. The flag `--reasoner` selects it. */
  readonly languageModelPreset?: string;
  /** The name of a preset that follows `languageModelPreset` when the language model reads visual tokens. */
  readonly videoLanguageModelPreset?: string;
  /** What a model with these options must be given. Left out, it needs a text encoder. */
  needs?(options: Options): ModelNeeds;
  /** A new, untrained network. */
  create(options: Options & ModelInputs): GroundingModel<M, X>;
}
