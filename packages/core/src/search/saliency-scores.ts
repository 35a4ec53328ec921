import type { Moment } from '@vtg/metrics';
import type { Extras, FindOptions, Found, Grounder } from '../contracts.js';
import { wrapIndex } from './wrap-index.js';

function peakWithin({ start, end }: Moment, { step, scores }: NonNullable<Found['saliency']>): number {
  const first = Math.min(Math.floor(start / step + 1e-6), scores.length - 1);
  const after = Math.max(Math.ceil(end / step - 1e-6), first + 1);
  return scores.slice(first, after).reduce((a, b) => Math.max(a, b));
}

/**
 * Makes a trained grounder's scores compare among windows and videos. Its own come from a softmax over one video, so they
 * assume that the event is there. Its saliency is a sigmoid of each step alone, which can be low everywhere. So all scores
 * are multiplied by the highest saliency within the best moment. An answer without saliency stays as it is.
 */
export function scoredBySaliency<M extends Moment, X extends Extras = Extras>(
  grounder: Grounder<M, string, X>,
): Grounder<M, string, X> {
  return {
    async index(features, indexOptions) {
      const inner = await grounder.index(features, indexOptions);
      async function find(query: string, options?: FindOptions & X['options']): Promise<Found<M> & X['found']> {
        const found = await inner.find(query, options);
        const { moments, saliency } = found;
        if (!saliency || moments.length === 0) return found;
        const presence = peakWithin(moments[0], saliency);
        return { ...found, moments: moments.map((moment) => ({ ...moment, score: presence * moment.score })) };
      }
      return wrapIndex(inner, find);
    },
  };
}
