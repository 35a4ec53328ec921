import type { Rng } from '@vtg/core';
import { VtgError } from '@vtg/metrics';

/** How the citation and a language model's tokens are drawn. */
export interface Sampling {
  readonly rng: Rng;
  /** Default 0.7. */
  readonly temperature?: number;
}

/** The softmax of logits. */
export function toProbabilities(logits: readonly number[], temperature = 1): number[] {
  const top = logits.reduce((a, b) => Math.max(a, b));
  if (!Number.isFinite(top)) throw new VtgError('BAD_INPUT', `The model gave a logit of ${top}.`);
  const weights = logits.map((logit) => Math.exp((logit - top) / temperature));
  const total = weights.reduce((sum, weight) => sum + weight);
  return weights.map((weight) => weight / total);
}

/** The place of the highest logit, or with `sampling` of one that is drawn. */
export function choose(logits: readonly number[], sampling?: Sampling): number {
  const temperature = sampling?.temperature ?? 0.7;
  if (!(temperature > 0))
    throw new VtgError('INVALID_ARGUMENT', `find: the temperature must be above 0, but is ${temperature}.`);
  const probabilities = toProbabilities(logits, temperature);
  if (!sampling)
    return probabilities.reduce((best, probability, at) => (probability > probabilities[best] ? at : best), 0);
  let left = sampling.rng.uniform();
  for (const [at, probability] of probabilities.entries()) {
    left -= probability;
    if (left < 0) return at;
  }
  return probabilities.findLastIndex((probability) => probability > 0);
}
