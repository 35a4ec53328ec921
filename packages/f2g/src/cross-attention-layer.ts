import * as tf from '@tensorflow/tfjs';
import {
  addDropout,
  attention,
  type Context,
  LayerNorm,
  Linear,
  Mlp,
  Module,
  Rng,
  type Seeded,
  type Sequence,
  tidy,
} from '@vtg/core';
import { expectDropout, expectHeads } from '@vtg/core/internal';

export interface CrossAttentionLayerOptions extends Seeded {
  readonly dim: number;
  readonly heads: number;
  readonly dropout?: number;
}

/** Queries read a source, and then pass a feed-forward network. Both are pre-norm residuals. */
export class CrossAttentionLayer extends Module {
  readonly queryNorm: LayerNorm;
  readonly sourceNorm: LayerNorm;
  readonly query: Linear;
  readonly keyValue: Linear;
  readonly output: Linear;
  readonly norm: LayerNorm;
  readonly feedForward: Mlp;
  private readonly heads: number;
  private readonly dropout: number;

  constructor({ dim, heads, dropout = 0, seed }: CrossAttentionLayerOptions) {
    super();
    expectHeads('CrossAttentionLayer', dim, heads);
    expectDropout('CrossAttentionLayer', dropout);
    const rng = new Rng(seed);
    const linear = (outputDim: number): Linear => new Linear({ inputDim: dim, outputDim, seed: rng.seed() });
    [this.queryNorm, this.sourceNorm, this.norm] = [0, 1, 2].map(() => new LayerNorm({ dim }));
    [this.query, this.keyValue, this.output] = [dim, 2 * dim, dim].map(linear);
    this.feedForward = new Mlp({
      inputDim: dim,
      hiddenDim: 2 * dim,
      outputDim: dim,
      activation: 'gelu',
      seed: rng.seed(),
    });
    this.heads = heads;
    this.dropout = dropout;
  }

  /**
   * @param queries - `[B · G, N, dim]`: G groups for each row of the source, which is projected once for all of them.
   * @param source - `[B, T, dim]` values, under a `[B · G, T]` mask that says what each group may read.
   */
  forward(queries: tf.Tensor3D, source: Sequence, ctx?: Context): tf.Tensor3D {
    const [B, T, D] = source.values.shape;
    const rows = queries.shape[0];
    const forEachGroup = (x: tf.Tensor3D): tf.Tensor3D =>
      rows === B ? x : tf.reshape(tf.tile(x, [1, rows / B, 1]), [rows, T, D]);
    return tidy(() => {
      const projected = this.keyValue.forward(this.sourceNorm.forward(source.values));
      const [key, value] = tf.split<tf.Tensor3D>(projected, 2, 2).map(forEachGroup);
      const query = this.query.forward(this.queryNorm.forward(queries));
      const read = attention({ query, key, value, keyMask: source.mask, heads: this.heads });
      const informed = addDropout(queries, this.output.forward(read), this.dropout, ctx);
      return addDropout(informed, this.feedForward.forward(this.norm.forward(informed)), this.dropout, ctx);
    });
  }
}
