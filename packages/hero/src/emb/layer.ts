import {
  addDropout,
  type Context,
  LayerNorm,
  Mlp,
  Module,
  MultiheadAttention,
  Rng,
  type Seeded,
  type Sequence,
  tidy,
} from '@vtg/core';
import { startQuiet } from '@vtg/core/internal';

/** The epsilon of EMB's layer norms. */
export const NORM_EPSILON = 1e-6;

/** Options of {@link EmbLayer}. */
export interface EmbLayerOptions extends Seeded {
  /** The width of the input and of the output. */
  readonly dim: number;
  /** The number of attention heads. It must divide `dim`. Default 8. */
  readonly heads?: number;
  /** The dropout rate in training. Default 0. */
  readonly dropout?: number;
}

/** What an {@link EmbLayer} reads. */
export interface EmbLayerInputs {
  /** `[B, T, dim]`. */
  readonly x: Sequence;
  /** `[B, T, dim]`, what asks. Default: `x`. */
  readonly query?: Sequence;
  /** `[B, S, dim]`, the keys and values. Default: `query`. */
  readonly source?: Sequence;
}

/**
 * EMB's Transformer layer. Its attention has no output projection. A new layer passes `x` on almost unchanged, but for
 * its norms: a stack of random ones would average the whole sequence into one vector.
 *
 * ```math
 * \begin{aligned}
 * r &= \mathrm{LN}(x + \mathrm{Attention}(\mathit{query}, \mathit{source})) \\
 * y &= \mathrm{LN}(r + \mathrm{MLP}(r))
 * \end{aligned}
 * ```
 *
 * @example
 * new EmbLayer({ dim: 16 }).forward({ x: query, source: video }).values.shape; // [2, 5, 16]
 */
export class EmbLayer extends Module {
  readonly attention: MultiheadAttention;
  readonly norm1: LayerNorm;
  readonly mlp: Mlp;
  readonly norm2: LayerNorm;
  private readonly dropout: number;

  constructor({ dim, heads = 8, dropout = 0, seed }: EmbLayerOptions) {
    super();
    const rng = new Rng(seed);
    this.attention = new MultiheadAttention({ dim, heads, dropout, outputProjection: false, seed: rng.seed() });
    this.norm1 = new LayerNorm({ dim, epsilon: NORM_EPSILON });
    this.mlp = new Mlp({ inputDim: dim, hiddenDim: dim, outputDim: dim, seed: rng.seed() });
    this.norm2 = new LayerNorm({ dim, epsilon: NORM_EPSILON });
    startQuiet(this.attention, this.mlp.linear2);
    this.dropout = dropout;
  }

  /** @returns `[B, T, dim]` under the mask of `x`. */
  forward({ x, query = x, source }: EmbLayerInputs, ctx?: Context): Sequence {
    const values = tidy(() => {
      const attended = this.attention.forward({ query, source }, ctx).values;
      const r = this.norm1.forward(addDropout(x.values, attended, this.dropout, ctx));
      return this.norm2.forward(addDropout(r, this.mlp.forward(r), this.dropout, ctx));
    });
    return { values, mask: x.mask };
  }
}
