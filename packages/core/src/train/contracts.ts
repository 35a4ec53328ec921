import type { HostArray } from '../nn/module.js';
import type { RankRows } from '../ops/placement.js';
import type { Rng } from '../ops/rng.js';

/** Parameters on the host, by dotted path. */
export type Weights = Readonly<Record<string, HostArray>>;

/** A batch that has not been read yet. */
export interface PlannedBatch<B> {
  /** Names its contents, for the message about a non-finite loss. */
  describe(): string;
  /** To share it among ranks: the sizes of its runs of rows that must stay together. They are usually all 1. */
  readonly rowGroups?: readonly number[];
  /**
   * The trainer disposes every tensor in the result.
   *
   * @param rows - On several ranks, the only rows to load. They must be padded as far as the whole batch would be.
   */
  load(rows?: RankRows): Promise<B>;
}

/** A source of batches for {@link train}. */
export interface TrainingData<B> {
  readonly batchesPerEpoch: number;
  /** One epoch's batches. They must depend on `rng` alone, so that a resumed run sees the same ones. */
  epoch(rng: Rng): readonly PlannedBatch<B>[];
}

/** The numbers of one update. Losses and figures are means over its batches. */
export interface UpdateRecord {
  /** The sum of the losses. */
  readonly loss: number;
  readonly losses: Readonly<Record<string, number>>;
  /** What the model passed to `ctx.log`. */
  readonly figures: Readonly<Record<string, number>>;
  readonly rate: number;
  /** Before clipping. */
  readonly gradientNorm: number;
}

/** One epoch's line in the log. */
export interface EpochRecord {
  /** Counted from 1, with those of a lead-in. */
  readonly epoch: number;
  /** The updates made so far. */
  readonly step: number;
  /** The learning rate of the last update. */
  readonly rate: number;
  /** The mean of each loss over the epoch's batches. */
  readonly losses: Readonly<Record<string, number>>;
  /** The mean of each figure that the model passed to `ctx.log`, if it passed any. */
  readonly figures?: Readonly<Record<string, number>>;
  readonly validation?: Readonly<Record<string, number>>;
  /** The time spent since the run began, without breaks. */
  readonly seconds: number;
}

/** All that is needed to go on with a run, on the host. */
export interface TrainerState {
  /** The version of the model's definition, if whoever saved the state has added it. */
  readonly modelVersion?: number;
  /** The updates made so far. */
  readonly step: number;
  readonly seconds: number;
  /** When the run began, in seconds since 1970. */
  readonly startedAt?: number;
  readonly weights: Weights;
  /** AdamW's running means for each parameter, and how often each was updated. */
  readonly moments: Weights;
  readonly updates: Readonly<Record<string, number>>;
  /** The sum of each loss over this epoch so far. */
  readonly lossSums: Readonly<Record<string, number>>;
  readonly log: readonly EpochRecord[];
  /** The numbers of each update, under TensorBoard's tags, and NaN where an update has none. Version 1 did not keep them. */
  readonly curves?: Readonly<Record<string, Float32Array>>;
  /** The epoch with the highest validation score; without validation, the latest. Never one of the lead-in. */
  readonly best?: { readonly epoch: number; readonly weights: Weights };
}
