// Moment-DETR behind HERO's filter: pnpm vtg train --model examples/filtered-detr.ts ...
import type { Context, Pair, Tokens } from '@vtg/core';
import { SemanticGuidedVisualFilter } from '@vtg/hero';
import { MomentDetr, momentDetr } from '@vtg/pipeline';

class FilteredDetr extends MomentDetr {
  readonly filter = new SemanticGuidedVisualFilter();

  protected override project(pair: Pair<Tokens>, ctx?: Context): Pair {
    const { video, query } = super.project(pair, ctx); // [B, T, dim] and [B, L, dim]
    return { video: this.filter.forward({ video, query }), query };
  }
}

export default {
  ...momentDetr,
  kind: 'filtered-detr',
  create: (options) => new FilteredDetr(options),
} satisfies typeof momentDetr;
