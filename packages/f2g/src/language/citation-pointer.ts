import * as tf from '@tensorflow/tfjs';
import {
  type Context,
  InputProjection,
  LayerNorm,
  Linear,
  linear,
  Mask,
  Module,
  parameter,
  Rng,
  type Seeded,
  type Sequence,
  type StepSpan,
  sigmoid,
  tidy,
} from '@vtg/core';

/** The logit that a unit gains at first by covering just the steps that match. */
const OVERLAP_GAIN = 8;

/** The state varies more with the video than with the query, so what is read from it learns slowly. */
const [STATE_SCALE, ID_SCALE] = [0.25, 0.025];

export interface CitationPointerOptions extends Seeded {
  /** The language model's width. */
  readonly stateDim: number;
  readonly videoDim: number;
  readonly dim: number;
  readonly poolSize: number;
  readonly dropout: number;
}

export interface PointerInputs {
  /** `[B, stateDim]`: the language model's state where it is to cite. */
  readonly states: tf.Tensor2D;
  /** `[B, stateDim]`: the mean of the model's embeddings of the query. */
  readonly words: tf.Tensor2D;
  /** `[B, T, dim]`, from `encodeVideo`. */
  readonly steps: Sequence;
  /** The coarse spans of each row's pool. */
  readonly runs: readonly (readonly StepSpan[])[];
}

export interface PointerLogits {
  /** `[B, K]`, under the mask of the units that each row has. */
  readonly identity: tf.Tensor2D;
  readonly mask: Mask;
  /** `[B, T]`. */
  readonly saliency: tf.Tensor2D;
}

/** `[B, K, T]`: 1 at the real steps of each unit. */
function unitFlags({ runs, steps: { mask } }: PointerInputs, K: number): tf.Tensor3D {
  const [B, T] = mask.shape;
  const flags = new Float32Array(B * K * T);
  for (const [row, units] of runs.entries())
    for (const [id, { first, last }] of units.entries())
      for (let step = first; step <= last; step++) flags[(row * K + id) * T + step] = Number(mask.isReal(row, step));
  return tf.tensor3d(flags, [B, K, T]);
}

/**
 * The logits of the span IDs. An ID's own output row cannot know what its unit shows, and a few hundred updates do not teach
 * the model to look that up. So the state and the query's words also score each step, and a unit gains by its soft IoU with those that match.
 */
export class CitationPointer extends Module {
  readonly idOutputs: tf.Variable;
  readonly gain: tf.Variable;
  readonly norm: LayerNorm;
  readonly wordNorm: LayerNorm;
  readonly query: Linear;
  readonly video: InputProjection;

  constructor({ stateDim, videoDim, dim, poolSize, dropout, seed }: CitationPointerOptions) {
    super();
    const rng = new Rng(seed);
    this.idOutputs = parameter([poolSize, stateDim], 0);
    this.gain = parameter([1], 1);
    this.norm = new LayerNorm({ dim: stateDim });
    this.wordNorm = new LayerNorm({ dim: stateDim });
    this.query = new Linear({ inputDim: 2 * stateDim, outputDim: dim, seed: rng.seed() });
    this.video = new InputProjection({ inputDim: videoDim, dim, dropout, seed: rng.seed() });
  }

  /** The work that needs no query. */
  encodeVideo(video: Sequence, ctx?: Context): Sequence {
    return this.video.forward(video, ctx);
  }

  forward(inputs: PointerInputs): PointerLogits {
    const { states, words, steps, runs } = inputs;
    const mask = Mask.fromLengths(runs.map(({ length }) => length));
    const [[B, K], [, T, D]] = [mask.shape, steps.values.shape];
    return tidy(() => {
      const state = this.norm.forward(states);
      const asked = tf.concat([tf.mul(state, STATE_SCALE), this.wordNorm.forward(words)], 1);
      const query = tf.reshape(tf.div(this.query.forward(asked), Math.sqrt(D)), [B, 1, D]);
      const saliency = tf.sum<tf.Tensor2D>(tf.mul(steps.values, query), 2);
      const matches = tf.reshape(tf.mul(sigmoid(saliency), steps.mask.toTensor()), [B, 1, T]);
      const flags = unitFlags(inputs, K);
      const shared = tf.sum(tf.mul(flags, matches), 2);
      const overlaps = tf.div(shared, tf.add(tf.sub(tf.add(tf.sum(flags, 2), tf.sum(matches, 2)), shared), 1e-6));
      const own = linear(state, tf.slice(this.idOutputs, 0, K));
      return {
        identity: tf.add<tf.Tensor2D>(tf.mul(own, ID_SCALE), tf.mul(overlaps, tf.mul(this.gain, OVERLAP_GAIN))),
        mask,
        saliency,
      };
    });
  }
}
