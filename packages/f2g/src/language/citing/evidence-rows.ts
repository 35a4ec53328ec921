import * as tf from '@tensorflow/tfjs';
import { type Context, dropout, Linear, linear, Module, parameter, Rng, tidy } from '@vtg/core';
import {
  type CitationInputs,
  type CitationLogits,
  type Citer,
  type CiterOptions,
  mostUnits,
  type Shown,
  unitFlags,
} from './citer.js';

/** Each output row is a sum over all of a unit's features, so at the usual rate it would swing with every batch. */
const ROW_SCALE = 0.1;

/** The logit that a unit gains at first for each e-fold of its objectness. */
const OBJECTNESS_GAIN = 2;

const unitLength = <T extends tf.Tensor>(x: T): T =>
  tf.mul<T>(x, tf.rsqrt(tf.add(tf.sum(tf.square(x), -1, true), 1e-6)));

/**
 * Span IDs whose embeddings and output rows are made from their units. An ID then means what its unit shows, in any
 * video, and the model need not learn to look that up. The rows' biases are the units' objectness, and what their
 * evidence tokens add to it.
 */
export class EvidenceRows extends Module implements Citer {
  /** `[videoDim, stateDim]`. */
  readonly outputs: tf.Variable;
  readonly inputs: Linear;
  readonly gain: tf.Variable;
  /** `[1, M · dim]`. */
  readonly quality?: tf.Variable;
  private readonly dropout: number;

  constructor({ stateDim, videoDim, dim, evidenceTokens, dropout, seed }: CiterOptions) {
    super();
    this.outputs = parameter([videoDim, stateDim], 0);
    this.inputs = new Linear({ inputDim: videoDim, outputDim: stateDim, seed: new Rng(seed).seed() });
    this.gain = parameter([1], 1);
    if (evidenceTokens > 0) this.quality = parameter([1, evidenceTokens * dim], 0);
    this.dropout = dropout;
  }

  /** `[B, K, stateDim]`: what each unit adds to its ID's embedding. */
  embed(shown: Shown): tf.Tensor3D {
    return tidy(() => this.inputs.forward(this.contents(shown)));
  }

  /** @param inputs.states - Less the states that an empty query gives, so that they hold only what the query adds. */
  forward(inputs: CitationInputs, ctx?: Context): CitationLogits {
    const { states, video, units, evidence } = inputs;
    const [B, K] = [units.length, mostUnits(inputs)];
    const objectness = units.map((pool) =>
      Array.from({ length: K }, (_, id) => Math.log((pool[id]?.score ?? 0) + 1e-3)),
    );
    return tidy(() => {
      // `state · (W content)`, with `W` applied to the one state and not to each unit.
      const wanted = tf.expandDims(tf.mul(linear(dropout(states, this.dropout, ctx), this.outputs), ROW_SCALE), 1);
      const match = (contents: tf.Tensor3D): tf.Tensor2D => tf.sum(tf.mul(contents, wanted), 2);
      const terms = [
        match(dropout(this.contents(inputs), this.dropout, ctx)),
        tf.mul(tf.tensor2d(objectness), tf.mul(this.gain, OBJECTNESS_GAIN)),
      ];
      if (this.quality && evidence) {
        const quality = linear(tf.reshape(evidence, [B * K, -1]), this.quality);
        terms.push(tf.reshape(tf.mul(quality, ROW_SCALE), [B, K]));
      }
      return { identity: tf.addN(terms) as tf.Tensor2D, saliency: match(unitLength(video.values)) };
    });
  }

  /** `[B, K, videoDim]`: the direction of each unit's mean features. */
  private contents(shown: Shown): tf.Tensor3D {
    return unitLength(tf.matMul<tf.Tensor3D>(unitFlags(shown), shown.video.values));
  }
}
