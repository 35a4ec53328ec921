import * as tf from '@tensorflow/tfjs';
import {
  type Context,
  expectShapes,
  LayerNorm,
  Linear,
  Mask,
  Mlp,
  Module,
  Rng,
  type Seeded,
  type Sequence,
  softmax,
  TransformerEncoderLayer,
  tidy,
} from '@vtg/core';
import { expectCounts, maskOfBatch } from '@vtg/core/internal';
import { DISTANCE_DIM, edgeDistances, logLengths, REGIONS, type Runs, regionWeights } from './geometry.js';

export interface CitationHeadOptions extends Seeded {
  readonly dim: number;
  readonly heads: number;
  readonly dropout: number;
  readonly layers: number;
  readonly cite: boolean;
  readonly evidenceScale: number;
}

export interface CitationInputs {
  readonly steps: Sequence;
  readonly words: Sequence;
  /** The coarse spans of each row's pool. */
  readonly runs: Runs;
  /** `[B, K, M, dim]`. */
  readonly evidence?: tf.Tensor4D;
}

export interface CitationLogits {
  /** `[B, K]`, under the mask of the units that each row has. */
  readonly identity: tf.Tensor2D;
  readonly mask: Mask;
  /** `[B, K, T]`: where the span starts and ends, given each unit. */
  readonly start: tf.Tensor3D;
  readonly end: tf.Tensor3D;
}

/**
 * A Transformer over one token for each unit, the evidence tokens and the words. A unit's state gives its logit, and how
 * much a boundary gains at each distance from the unit's own two edges. That is added to each step's own boundary logits.
 */
export class CitationHead extends Module {
  readonly units: Linear;
  readonly layers: readonly TransformerEncoderLayer[];
  readonly norm: LayerNorm;
  readonly identify: Mlp;
  readonly distances: Linear;
  readonly boundaries: Mlp;
  private readonly cite: boolean;
  private readonly evidenceScale: number;

  constructor({ dim, heads, dropout, layers, cite, evidenceScale, seed }: CitationHeadOptions) {
    super();
    expectCounts('CompactReasoner', { reasonerLayers: layers });
    const rng = new Rng(seed);
    const layer = { dim, heads, hiddenDim: 2 * dim, dropout, attentionDropout: 0 };
    this.units = new Linear({ inputDim: REGIONS * dim + 1, outputDim: dim, seed: rng.seed() });
    this.layers = Array.from({ length: layers }, () => new TransformerEncoderLayer({ ...layer, seed: rng.seed() }));
    this.norm = new LayerNorm({ dim });
    this.identify = new Mlp({ inputDim: dim, hiddenDim: dim, outputDim: 1, seed: rng.seed() });
    this.distances = new Linear({ inputDim: dim, outputDim: 2 * DISTANCE_DIM, seed: rng.seed() });
    this.boundaries = new Mlp({ inputDim: dim, hiddenDim: dim, outputDim: 2, seed: rng.seed() });
    this.cite = cite;
    this.evidenceScale = evidenceScale;
  }

  forward(inputs: CitationInputs, ctx?: Context): CitationLogits {
    const { steps, runs, evidence } = inputs;
    const mask = maskOfBatch(
      runs.map(({ length }) => length),
      ctx,
    );
    const { B, T, K } = expectShapes('CompactReasoner', {
      steps: [steps, 'B T D'],
      units: [mask, 'B K'],
      evidence: [evidence, 'B K M D'],
    });
    return tidy(() => {
      const units = this.readUnits(inputs, mask, ctx); // [B, K, D]
      const identity = tf.reshape<tf.Rank.R2>(this.identify.forward(units), [B, K]);
      const gains = tf.reshape(tf.mul(this.distances.forward(units), 0.5), [B * K, 2, DISTANCE_DIM]);
      let given = tf.reshape(tf.matMul(gains, edgeDistances(runs, K, T), false, true), [B, K, 2 * T]);
      // With no citation, the whole pool is read at once.
      if (!this.cite) given = tf.tile(tf.matMul(tf.expandDims(softmax(identity, mask), 1), given), [1, K, 1]);
      const own = tf.reshape(tf.transpose(this.boundaries.forward(steps.values), [0, 2, 1]), [B, 1, 2 * T]);
      const [start, end] = tf.split<tf.Tensor3D>(tf.add(given, own), 2, 2);
      return { identity, mask, start, end };
    });
  }

  /** A unit's token starts from its length, the steps in and around it, and its evidence. */
  private readUnits({ steps, words, runs, evidence }: CitationInputs, mask: Mask, ctx?: Context): tf.Tensor3D {
    const [[B, K], M] = [mask.shape, evidence?.shape[2] ?? 0];
    const regions = tf.reshape(tf.matMul(regionWeights(runs, K, steps.mask), steps.values), [B, K, -1]);
    const units = this.units.forward(tf.concat([regions, logLengths(runs, K, steps.mask)], 2));
    let tokens = [units];
    if (evidence) {
      const shown = tf.mul(evidence, this.evidenceScale);
      tokens = [tf.add(units, tf.mean(shown, 2)), tf.reshape(tf.add(shown, tf.expandDims(units, 2)), [B, K * M, -1])];
    }
    const wordFlags = words.mask.toArray();
    const flags = mask
      .toArray()
      .map((real, row) => [...real, ...real.flatMap((flag) => new Array(M).fill(flag)), ...wordFlags[row]]);
    let all = { values: tf.concat([...tokens, words.values], 1) as tf.Tensor3D, mask: Mask.from(flags) };
    for (const layer of this.layers) all = layer.forward(all, ctx);
    return this.norm.forward(tf.slice(all.values, [0, 0, 0], [B, K, -1]));
  }
}
