import * as tf from '@tensorflow/tfjs';
import { type Context, Module, Rng, type Sequence, tidy } from '@vtg/core';
import { expectCounts } from '@vtg/core/internal';
import { EmbLayer, type EmbLayerOptions } from './emb/layer.js';

/** Options of {@link HierarchicalEmbedding}. */
export interface HierarchicalEmbeddingOptions extends EmbLayerOptions {
  /** How many views of the query it gives, the input among them. Default 4. */
  readonly levels?: number;
  /** The Transformer layers from one level to the next. Default 2. */
  readonly layersPerLevel?: number;
}

/**
 * HEM, the Hierarchical Embedding Module (HERO, Eq. 3-5): a query from its words up to its meaning. It adds no
 * positions.
 *
 * ```math
 * Q_0 = Q, \qquad Q_i = \mathrm{Encoder}_i(Q_{i-1})
 * ```
 *
 * @example
 * const levels = new HierarchicalEmbedding({ dim: 16, levels: 4 }).forward(query);
 * levels[3].values.shape; // [2, 5, 16]
 */
export class HierarchicalEmbedding extends Module {
  readonly encoders: readonly (readonly EmbLayer[])[];

  constructor({ levels = 4, layersPerLevel = 2, ...options }: HierarchicalEmbeddingOptions) {
    super();
    expectCounts('HierarchicalEmbedding', { levels, layersPerLevel });
    const rng = new Rng(options.seed);
    const layer = (): EmbLayer => new EmbLayer({ ...options, seed: rng.seed() });
    this.encoders = Array.from({ length: levels - 1 }, () => Array.from({ length: layersPerLevel }, layer));
  }

  /** A `[B, L, dim]` query to one such sequence for each level, lowest first. */
  forward({ values, mask }: Sequence, ctx?: Context): Sequence[] {
    return tidy(() => {
      const levels = [{ values: tf.clone(values), mask }];
      for (const [below, layers] of this.encoders.entries()) {
        levels.push(layers.reduce((x, layer) => layer.forward({ x }, ctx), levels[below]));
      }
      return levels;
    });
  }
}
