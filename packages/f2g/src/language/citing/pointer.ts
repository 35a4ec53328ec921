import * as tf from '@tensorflow/tfjs';
import {
  type Context,
  InputProjection,
  LayerNorm,
  Linear,
  linear,
  Module,
  parameter,
  Rng,
  sigmoid,
  tidy,
} from '@vtg/core';
import {
  type CitationInputs,
  type CitationLogits,
  type Citer,
  type CiterOptions,
  mostUnits,
  unitFlags,
} from './citer.js';

/** The logit that a unit gains at first by covering just the steps that match. */
const OVERLAP_GAIN = 8;

/** The state varies more with the video than with the query, so what is read from it learns slowly. */
const [STATE_SCALE, ID_SCALE] = [0.25, 0.025];

/**
 * The logits of the span IDs. An ID's own output row cannot know what its unit shows, and a few hundred updates do not teach
 * the model to look that up. So the state and the query's words also score each step, and a unit gains by its soft IoU with those that match.
 */
export class CitationPointer extends Module implements Citer {
  readonly idOutputs: tf.Variable;
  readonly gain: tf.Variable;
  readonly norm: LayerNorm;
  readonly wordNorm: LayerNorm;
  readonly query: Linear;
  readonly video: InputProjection;

  /** @param embedWords - Gives the `[L, stateDim]` embeddings of a query's tokens. */
  constructor(
    { stateDim, videoDim, dim, poolSize, dropout, seed }: CiterOptions,
    private readonly embedWords: (query: string) => tf.Tensor2D,
  ) {
    super();
    const rng = new Rng(seed);
    this.idOutputs = parameter([poolSize, stateDim], 0);
    this.gain = parameter([1], 1);
    this.norm = new LayerNorm({ dim: stateDim });
    this.wordNorm = new LayerNorm({ dim: stateDim });
    this.query = new Linear({ inputDim: 2 * stateDim, outputDim: dim, seed: rng.seed() });
    this.video = new InputProjection({ inputDim: videoDim, dim, dropout, seed: rng.seed() });
  }

  forward(inputs: CitationInputs, ctx?: Context): CitationLogits {
    const { states, queries, video } = inputs;
    return tidy(() => {
      const words = tf.stack(queries.map((query) => tf.mean(this.embedWords(query), 0))) as tf.Tensor2D;
      const steps = this.video.forward(video, ctx);
      const [B, T, D] = steps.values.shape;
      const state = this.norm.forward(states);
      const asked = tf.concat([tf.mul(state, STATE_SCALE), this.wordNorm.forward(words)], 1);
      const query = tf.reshape(tf.div(this.query.forward(asked), Math.sqrt(D)), [B, 1, D]);
      const saliency = tf.sum<tf.Tensor2D>(tf.mul(steps.values, query), 2);
      const matches = tf.reshape(tf.mul(sigmoid(saliency), steps.mask.toTensor()), [B, 1, T]);
      const flags = unitFlags(inputs);
      const shared = tf.sum(tf.mul(flags, matches), 2);
      const overlaps = tf.div(shared, tf.add(tf.sub(tf.add(tf.sum(flags, 2), tf.sum(matches, 2)), shared), 1e-6));
      const own = linear(state, tf.slice(this.idOutputs, 0, mostUnits(inputs)));
      return {
        identity: tf.add<tf.Tensor2D>(tf.mul(own, ID_SCALE), tf.mul(overlaps, tf.mul(this.gain, OVERLAP_GAIN))),
        saliency,
      };
    });
  }
}
