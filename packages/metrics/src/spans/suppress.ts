import { VtgError } from '../error.js';
import { expectCount, expectFraction, expectPositive } from './expect.js';
import { byScore, expectFinite, expectRankable, iou, type Moment } from './span.js';

/** Options of {@link suppress}. */
export interface SuppressOptions {
  /** A moment goes if its IoU with a kept one is above this. Default 0.5. */
  threshold?: number;
  /** The most moments to return. Default: all. */
  limit?: number;
}

/** Non-maximum suppression: the moments by falling score, without those that overlap a kept one too much. */
export function suppress<M extends Moment>(moments: readonly M[], options: SuppressOptions = {}): M[] {
  const { threshold = 0.5, limit = Infinity } = options;
  expectFraction('suppress', 'threshold', threshold);
  expectMoments('suppress', moments, limit);
  const kept: M[] = [];
  for (const moment of byScore(moments)) {
    if (kept.length === limit) break;
    if (kept.every((better) => iou(better, moment) <= threshold)) kept.push(moment);
  }
  return kept;
}

/** Options of {@link softSuppress}. */
export interface SoftSuppressOptions {
  /** The smaller, the more an overlap costs. Default 0.5. */
  sigma?: number;
  /** The most moments to return. Default: all. */
  limit?: number;
}

/**
 * Gaussian soft suppression: takes the best moment, multiplies each other score by `exp(-IoU² / sigma)`, and repeats.
 *
 * @param moments - Their scores are finite and not negative: decay would raise a negative one.
 * @returns Copies with the lowered scores, best first.
 */
export function softSuppress<M extends Moment>(moments: readonly M[], options: SoftSuppressOptions = {}): M[] {
  const { sigma = 0.5, limit = Infinity } = options;
  expectPositive('softSuppress', 'sigma', sigma);
  expectMoments('softSuppress', moments, limit);
  if (moments.some(({ score }) => score < 0 || score === Infinity)) {
    throw new VtgError(
      'INVALID_ARGUMENT',
      'softSuppress: scores must be finite and 0 or more. Pass probabilities, not logits.',
    );
  }
  const rest = moments.map((moment) => ({ ...moment }));
  const kept: M[] = [];
  while (rest.length > 0 && kept.length < limit) {
    const at = rest.reduce((best, { score }, i) => (score > rest[best].score ? i : best), 0);
    const [best] = rest.splice(at, 1);
    kept.push(best);
    for (const other of rest) other.score *= Math.exp(-(iou(best, other) ** 2) / sigma);
  }
  return kept;
}

function expectMoments(owner: string, moments: readonly Moment[], limit: number): void {
  expectCount(owner, 'limit', limit);
  expectFinite(owner, moments);
  expectRankable(
    owner,
    moments.map(({ score }) => score),
  );
}
