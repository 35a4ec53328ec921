import type { Batch, Context, EncodedText, Features, FindOptions, Found, Losses, Module } from '@vtg/core';
import type { Moment, Span } from '@vtg/metrics';
import type { EvidencePool } from '../evidence/pool.js';
import type { Evidence } from '../evidence/span-evidence-encoder.js';
import type { F2GFindOptions } from '../extras.js';

/** A training batch with each video's pool. */
export interface ReasonerBatch extends Batch {
  /** The coarse spans in seconds, by ID. */
  readonly units: readonly (readonly Moment[])[];
  readonly evidence?: Evidence;
  /** `z*` of Eq. 17: the unit that overlaps the row's first span most. */
  readonly cited: readonly number[];
}

/** A span in seconds, with any free text that followed it. */
export interface Measurement extends Span {
  readonly answer?: string;
}

/** The two factors of Eq. 1, for one query. */
export interface Identification extends Pick<Found, 'saliency'> {
  /** Identify: `p(z | V, Q, S)` for each unit of the pool. */
  readonly probabilities: readonly number[];
  /**
   * Measure: the boundaries in seconds, given that this unit is cited. One span is enough. Runners-up, as `options` asks
   * for them, are used if it repeats the moment of a better citation.
   */
  measure(id: number, options: Required<Pick<FindOptions, 'limit' | 'overlap'>>): Promise<readonly Measurement[]>;
  dispose?(): void;
}

/** A reasoner that has read a video and its pool. */
export interface Reading {
  identify(query: EncodedText, options?: F2GFindOptions): Promise<Identification>;
  dispose?(): void;
}

/** Stage 3 of F2G: it cites one unit of a pool, and then measures the boundaries given that unit. */
export interface Reasoner extends Module {
  /** Work on the host that `loss` needs for this batch, since the tape cannot await. */
  prepare?(batch: Batch, ctx?: Context): Promise<void>;
  /** Eq. 18, already weighted. */
  loss(batch: ReasonerBatch, ctx?: Context): Losses;
  /** The work that all queries on a video share. The features are preprocessed. */
  read(video: Features, pool: EvidencePool): Promise<Reading>;
}
