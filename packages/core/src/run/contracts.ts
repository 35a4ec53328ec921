import type { Annotation, Moment } from '@vtg/metrics';
import type { Extras, FeatureStore, ModelDefinition, Preset, Stage } from '../contracts.js';
import type { TextEncoder } from '../encoder-contracts.js';
import type { ModelCard } from '../model/checkpoint.js';
import type { Model } from '../model/model.js';
import type { RankGroup } from '../ranks/group.js';
import type { EpochRecord } from '../train/contracts.js';
import type { TrainerSettings } from '../train/settings.js';
import type { Progress } from '../train/train.js';

/** What a run trains on. */
export interface TrainingInputs {
  readonly features: FeatureStore;
  /** Only the stage on queries needs it. */
  readonly text?: TextEncoder;
  /** Spans are repaired, so they may be as a file gave them. Left out, a stage on videos takes all that have features. */
  readonly train?: readonly Annotation[];
  /** They choose the epoch. Left out, a tenth of the training videos' groups is held out. */
  readonly val?: readonly Annotation[];
  /** Without `train`: seconds by video, for features that do not give them. */
  readonly durations?: ReadonlyMap<string, number>;
}

/** What a run turns out to need, once its settings and stages are known. */
export interface NeededInputs {
  /** The data that its most demanding stage takes. */
  readonly needs: Stage['needs'] | 'queries';
  /** Whether the text encoder must be a language model. */
  readonly isLanguageModel: boolean;
  /** The card of the run that goes on, or of `init`. It tells how their inputs were opened. */
  readonly earlier?: ModelCard;
}

/** The files of one run, by name. Disposing them lets another run have the place. */
export interface RunFiles extends Disposable {
  /** A file's full name, for messages. */
  locate(name: string): string;
  /** Gives `undefined` if there is no such file. */
  read(name: string): Promise<Uint8Array | undefined>;
  /** It must write the file whole, or leave the old one. */
  write(name: string, bytes: Uint8Array): Promise<void>;
  /** Like `write`, for a log that mostly grows at its end. It may append what is new, so that a reader can follow the file. */
  grow?(name: string, bytes: Uint8Array): Promise<void>;
  /** Is given the card while it still has its encoders' paths, which no file gets. Gives those that it could not keep. */
  remember?(card: ModelCard): Promise<string[]>;
  /** Is called once the run has ended, and all of it is written. */
  finish?(): Promise<void>;
}

/** Where a run is kept. `runFolder` in `@vtg/pipeline/node` gives one on the disk. */
export interface RunStore {
  /** For messages. */
  readonly location: string;
  /**
   * Claims the place. If its files hold a run, that run goes on.
   *
   * @param ranks - Those that train the run, if there are several. Only rank 0 opens the place.
   */
  open(ranks?: RankGroup): Promise<RunFiles>;
}

/** An epoch's line in a run's log. Only a model with stages has a `stage`. */
export type RunEpoch = EpochRecord & { readonly stage?: number };

/** Options of {@link trainModel}. */
export interface TrainModelOptions<M extends Moment = Moment, X extends Extras = Extras> {
  /** The kind of model, such as `vslnet`. */
  readonly definition: ModelDefinition<object, M, X>;
  /** The data, or a function that opens as much of them as is needed. */
  readonly inputs: TrainingInputs | ((needed: NeededInputs) => Promise<TrainingInputs>);
  /** Names among the definition's `presets`. A later one wins. */
  readonly preset?: string | readonly string[];
  /** They win over the presets, and a later one over an earlier one. */
  readonly settings?: Preset | readonly Preset[];
  /** Some of the model's stages, in rising order. Default: all, or those that `init` lacks. */
  readonly stages?: readonly number[];
  /** The bytes of a checkpoint, whose weights, model options and normalisation the run starts from. */
  readonly init?: Uint8Array;
  /** Where the run is saved as it goes. Left out, nothing is written. */
  readonly out?: RunStore;
  /** The source text of a model of your own. A run does not go on with another. */
  readonly code?: string;
  /** What messages call these inputs, such as their files' names. */
  readonly names?: { readonly train?: string; readonly val?: string; readonly init?: string };
  /** Stops the run, and has its reason thrown. With `out`, the run is saved first, so that it can be resumed. */
  readonly signal?: AbortSignal;
  /**
   * The processes that share each batch. All call `trainModel` with the same inputs and settings, and get the same model.
   * Only rank 0 uses `out`, `init` and the listeners. An error or an abort on one rank stops them all.
   */
  readonly ranks?: RankGroup;
  /** Is told of each update. */
  onProgress?(progress: Progress & { readonly stage?: number }): void;
  /** Is told of each epoch, once it is saved, with the settings of its stage. */
  onEpoch?(epoch: RunEpoch, settings: TrainerSettings): void;
  /** Is told what the run does, in sentences. */
  onNotice?(message: string): void;
  /** Is told what looks wrong in the data or in a trained part, but is no error. Default: `console.warn`. */
  onWarning?(message: string): void;
}

/** What {@link trainModel} gives. */
export interface TrainedRun<M extends Moment = Moment, X extends Extras = Extras> {
  /** It has the kept weights, and answers only if the last stage was among those that ran. The caller disposes it. */
  readonly model: Model<M, X>;
  /** Every epoch of every stage. */
  readonly log: readonly RunEpoch[];
  /** The epoch of the last stage whose weights were kept, counted from 1 after any lead-in, and its scores. */
  readonly kept: Pick<EpochRecord, 'epoch' | 'validation'>;
}

/** Where a run's messages go. */
export interface Reporter {
  notice(message: string): void;
  warn(message: string): void;
}
