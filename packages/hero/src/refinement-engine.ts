import { type Context, expectShapes, Module, type Pair, type Sequence, tidy } from '@vtg/core';
import { stackRows } from './rows.js';
import { ContrastiveMaskedTextRefiner, type ContrastiveMaskedTextRefinerOptions } from './text-refiner.js';
import { SemanticGuidedVisualFilter } from './visual-filter.js';

/** Options of {@link FilteringAndRefinementEngine}. */
export interface FilteringAndRefinementEngineOptions extends ContrastiveMaskedTextRefinerOptions {
  /** Whether the video is filtered. Default true. */
  readonly sgvf?: boolean;
  /** Whether training adds the masked pass. Default true. */
  readonly cmtr?: boolean;
}

/**
 * CFRE, the Cross-modal Filtering and Refinement Engine (HERO, 3.3.2): SGVF and CMTR for all levels, as one batch.
 *
 * ```math
 * \begin{aligned}
 * \hat V_i &= \mathrm{SGVF}(V, Q_i) \\
 * \hat V_i^m &= \mathrm{SGVF}(V, Q_i^m), \qquad Q_i^m = \mathrm{CMTR}(Q_i)
 * \end{aligned}
 * ```
 *
 * @example
 * const levels = new HierarchicalEmbedding({ dim: 16, levels: 4 }).forward(query);
 * new FilteringAndRefinementEngine().forward({ video, levels }).video.values.shape; // [8, 9, 16]
 */
export class FilteringAndRefinementEngine extends Module {
  readonly filter?: SemanticGuidedVisualFilter;
  readonly refiner?: ContrastiveMaskedTextRefiner;

  constructor({ sgvf = true, cmtr = true, maskRate }: FilteringAndRefinementEngineOptions = {}) {
    super();
    if (sgvf) this.filter = new SemanticGuidedVisualFilter();
    if (cmtr) this.refiner = new ContrastiveMaskedTextRefiner({ maskRate });
  }

  /**
   * @param inputs.video - `[B, T, D]`.
   * @param inputs.levels - `N` views of the query, `[B, L, D]` each.
   * @returns `N · B` pairs for a fuser, level after level. In training, CMTR's masked pairs follow in the same order.
   */
  forward({ video, levels }: { video: Sequence; levels: readonly Sequence[] }, ctx?: Context): Pair {
    if (!(levels.length > 0))
      throw new RangeError('FilteringAndRefinementEngine: it takes a list of at least one level.');
    for (const level of levels) {
      expectShapes('FilteringAndRefinementEngine', {
        video: [video, 'B T D'],
        'level 0': [levels[0], 'B L D'],
        level: [level, 'B L D'],
      });
    }
    return tidy(() => {
      const queries = ctx?.training && this.refiner ? [...levels, ...this.refiner.forward(levels, ctx)] : levels;
      const pairs = { video: stackRows(queries.map(() => video)), query: stackRows(queries) };
      return { ...pairs, video: this.filter?.forward(pairs) ?? pairs.video };
    });
  }
}
