import * as tf from '@tensorflow/tfjs';
import { type Context, type Module, type Seeded, type Sequence, type TimeBase, toSteps, wholeBatch } from '@vtg/core';
import type { Moment } from '@vtg/metrics';

/** Videos with their pools. */
export interface Shown {
  readonly video: Sequence;
  readonly times: readonly TimeBase[];
  readonly units: readonly (readonly Moment[])[];
  /** `[B, K, M, dim]`. */
  readonly evidence?: tf.Tensor4D;
}

export interface CitationInputs extends Shown {
  /** `[B, stateDim]`: the language model's state where it is to cite. */
  readonly states: tf.Tensor2D;
  readonly queries: readonly string[];
}

export interface CitationLogits {
  /** `[B, K]`. A row with fewer units has spare logits. */
  readonly identity: tf.Tensor2D;
  /** `[B, T]`: how well each step fits the query. */
  readonly saliency?: tf.Tensor2D;
}

export interface CiterOptions extends Seeded {
  /** The language model's width. */
  readonly stateDim: number;
  readonly videoDim: number;
  /** The width of the evidence tokens, and how many a unit has. */
  readonly dim: number;
  readonly evidenceTokens: number;
  readonly poolSize: number;
  readonly dropout: number;
}

/** Gives the logits of the span IDs. */
export interface Citer extends Module {
  forward(inputs: CitationInputs, ctx?: Context): CitationLogits;
}

/** `K`: the most units that a row of the batch has, on any rank. */
export const mostUnits = ({ units }: Pick<Shown, 'units'>): number =>
  Math.max(...wholeBatch(units.map(({ length }) => length)));

/** `[B, K, T]`: 1 at the real steps of each unit. */
export function unitFlags({ units, times, video: { mask } }: Shown): tf.Tensor3D {
  const [[B, T], K] = [mask.shape, mostUnits({ units })];
  const flags = new Float32Array(B * K * T);
  for (const [row, pool] of units.entries()) {
    for (const [id, unit] of pool.entries()) {
      const { first, last } = toSteps(unit, times[row]);
      for (let step = first; step <= last; step++) flags[(row * K + id) * T + step] = Number(mask.isReal(row, step));
    }
  }
  return tf.tensor3d(flags, [B, K, T]);
}
