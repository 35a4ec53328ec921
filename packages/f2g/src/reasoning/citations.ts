import { expectCounts, expectShares } from '@vtg/core/internal';
import { iou, type Moment, type Span } from '@vtg/metrics';
import type { EvidencePool } from '../evidence/pool.js';
import type { F2GFindOptions } from '../extras.js';
import type { Identification, Measurement, ReasonerBatch } from './reasoner.js';
import { choose } from './sampling.js';

/** The unit of the evidence pool that an answer rests on, with its coarse span in seconds. */
export interface Citation extends Span {
  /** Its place in the pool. */
  readonly id: number;
  /** `p(z | V, Q, S)`. */
  readonly probability: number;
}

/** A span that was measured given its citation. Its score is the citation's probability. */
export interface CitedMoment extends Moment, Measurement {
  readonly citation: Citation;
}

/** `z*` of Eq. 17: the unit of highest IoU with the truth; of equals, the first. */
export function citationTarget(units: readonly Span[], truth: Span): number {
  const overlaps = units.map((unit) => iou(unit, truth));
  return overlaps.indexOf(Math.max(...overlaps));
}

/** For each row, the share of the citation that each of K units deserves. */
export function citationShares({ units, spans, cited }: ReasonerBatch, K: number, softness: number): number[][] {
  return units.map((pool, row) => {
    const overlaps = pool.map((unit) => iou(unit, spans[row][0]));
    const weights = overlaps.map((overlap, id) =>
      softness > 0 ? Math.exp((overlap - overlaps[cited[row]]) / softness) : Number(id === cited[row]),
    );
    const total = weights.reduce((sum, weight) => sum + weight);
    return Array.from({ length: K }, (_, id) => (weights[id] ?? 0) / total);
  });
}

/**
 * One moment for the likeliest citation, one for the next best, and so on: each time the best measurement that does not
 * repeat an earlier moment. Sampling gives one moment. A reasoner is often a user's code, so its answers are checked.
 */
export async function citedMoments(
  identification: Identification,
  { units, time }: EvidencePool,
  { limit = 1, overlap = 0.5, sampling }: F2GFindOptions = {},
): Promise<CitedMoment[]> {
  expectCounts('find', { limit });
  expectShares('find', { overlap });
  const { probabilities } = identification;
  if (probabilities?.length !== units.length || !probabilities.every((value) => value >= 0 && value <= 1)) {
    throw new RangeError(
      `A reasoner must give a probability to each of the ${units.length} units, but gave [${probabilities}].`,
    );
  }
  const citations = units.map(({ start, end }, id) => ({ id, start, end, probability: probabilities[id] }));
  const moments: CitedMoment[] = [];
  const tried = sampling
    ? [citations[choose(probabilities.map(Math.log), sampling)]]
    : citations.sort((a, b) => b.probability - a.probability);
  for (const citation of tried) {
    const spans = await identification.measure(citation.id, { limit: moments.length + 1, overlap });
    if (!spans?.length || spans.some(({ start, end }) => !(start >= 0 && start < end && end <= time.duration))) {
      throw new RangeError(
        `A reasoner must measure spans inside the video's ${time.duration} s, but gave ${JSON.stringify(spans)}.`,
      );
    }
    const span = spans.find((one) => moments.every((better) => iou(better, one) <= overlap && iou(better, one) < 1));
    if (span && moments.push({ ...span, score: citation.probability, citation }) === limit) break;
  }
  return moments;
}
