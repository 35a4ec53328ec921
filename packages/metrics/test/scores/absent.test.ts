import fc from 'fast-check';
import { describe, it } from 'vitest';
import { auroc, type RejectionOptions, rejectionAccuracy } from '../../src/index.js';
import { score, some } from '../arbitraries.js';
import { average, share } from '../oracles.js';
import { expectSame, obeysTheLaws } from './laws.js';

const detection = fc.record({
  present: fc.boolean(),
  confidence: fc.oneof(score, fc.constantFrom(-Infinity, Infinity)),
});

describe('auroc', () => {
  obeysTheLaws({
    name: 'auroc',
    score: auroc,
    item: detection,
    oracle(all) {
      const [yes, no] = [true, false].map((kind) =>
        all.filter(({ present }) => present === kind).map((one) => one.confidence),
      );
      return average(yes.flatMap((a) => no.map((b) => (a === b ? 0.5 : Number(a > b)))));
    },
  });

  it('ignores a shift and a scale of the confidence, and flips with the labels', () => {
    fc.assert(
      fc.property(some(detection), (all) => {
        expectSame(auroc(all.map((one) => ({ ...one, confidence: 3 * one.confidence - 9 }))), auroc(all));
        expectSame(auroc(all.map((one) => ({ ...one, present: !one.present }))), 1 - auroc(all));
      }),
    );
  });
});

describe('rejectionAccuracy', () => {
  obeysTheLaws({
    name: 'rejectionAccuracy',
    score: rejectionAccuracy,
    item: detection,
    options: fc.record({ threshold: score }, { requiredKeys: [] }) as fc.Arbitrary<RejectionOptions>,
    oracle: (all, { threshold = 0.5 }) =>
      share(
        all.filter(({ present }) => !present),
        (one) => one.confidence < threshold,
      ),
  });

  it('rises with the threshold', () => {
    fc.assert(
      fc.property(some(score), score, (confidences, threshold) => {
        const all = confidences.map((confidence) => ({ present: false, confidence }));
        return rejectionAccuracy(all, { threshold }) <= rejectionAccuracy(all, { threshold: threshold + 0.25 });
      }),
    );
  });
});
