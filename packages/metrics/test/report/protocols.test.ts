import { describe, expect, it } from 'vitest';
import {
  type Annotation,
  type EvaluateOptions,
  evaluate,
  type Moment,
  PROTOCOLS,
  type ProtocolName,
} from '../../src/index.js';
import { answered, asked, at, scored } from '../arbitraries.js';

/** The protocols under which one query's answer is a hit at IoU 0.5. */
function hitsUnder(annotation: Annotation, moments: Moment[], options: EvaluateOptions = {}): string {
  const isHit = (protocol: ProtocolName) =>
    evaluate([annotation], [answered(1, moments)], { ...options, protocol }).brief['MR-full-R1@0.5'] === 100;
  return (Object.keys(PROTOCOLS) as ProtocolName[]).filter(isHit).join(' ');
}

describe('the protocols differ on', () => {
  it('an IoU right at the threshold', () => {
    expect(hitsUnder(asked(1, [at(0, 10)]), [scored(0, 5)])).toBe('vtg moment-detr lighthouse vslnet emb timelens f2g');
  });

  it('a second true span', () => {
    expect(hitsUnder(asked(1, [at(0, 10), at(20, 30)]), [scored(20, 30)])).toBe('vtg moment-detr lighthouse hero');
  });

  it('a true span past the end of the video', () => {
    expect(hitsUnder(asked(1, [at(90, 150)]), [scored(90, 100)])).toBe('vtg vslnet emb hero');
  });

  it('a best-scored moment that is not listed first', () => {
    expect(hitsUnder(asked(1, [at(0, 10)]), [scored(50, 60, 0.1), scored(0, 10, 0.9)])).toBe('vslnet emb hero');
  });

  it('a reversed moment', () => {
    expect(hitsUnder(asked(1, [at(0, 10)]), [scored(10, 0)])).toBe('f2g');
  });

  it('rounding, with ties to even, unless it is set', () => {
    expect(hitsUnder(asked(1, [at(2, 6)]), [scored(2.5, 3.5)])).toBe('timelens');
    expect(hitsUnder(asked(1, [at(2, 6)]), [scored(2.5, 3.5)], { roundTo: 0 })).toBe('');
    expect(hitsUnder(asked(1, [at(0, 8)]), [scored(1, 3)], { roundTo: 2 })).toContain('moment-detr');
  });

  it.each<[ProtocolName, object, number]>([
    ['vtg', { queries: 3, skipped: 1, merged: 0 }, 66.67],
    ['moment-detr', { queries: 4, skipped: 0 }, 50],
    ['vslnet', { queries: 4, skipped: 0 }, 50],
    ['lighthouse', { queries: 2, skipped: 2 }, 100],
    ['timelens', { queries: 3, merged: 1 }, 33.33],
  ])('which queries count: %s', (protocol, counts, recall) => {
    const found = asked(1, [at(0, 10)]);
    const truth = [found, { ...found, id: 2 }, asked(3, [at(9, 4)]), asked(4, [at(0, 1600)], { duration: 2000 })];
    const report = evaluate(
      truth,
      truth.map(({ id }) => answered(id, [scored(0, 10)])),
      { protocol },
    );
    expect(report).toMatchObject({
      protocol,
      counts,
      brief: { 'MR-full-R1@0.5': recall },
      spanFaults: { reversed: 1 },
    });
  });

  it.each<[ProtocolName, string]>([
    ['vtg', 'full-R1@0.3 full-R1@0.5 full-R1@0.7 full-mIoU full-mAP full-mAP@0.5 full-mAP@0.75 short-mAP long-mAP'],
    ['moment-detr', 'full-R1@0.5 full-R1@0.7 full-mAP full-mAP@0.5 full-mAP@0.75 short-mAP'],
    ['lighthouse', 'full-R1@0.5 full-R1@0.7 full-mAP full-mAP@0.5 full-mAP@0.75'],
    ['emb', 'full-R1@0.3 full-R1@0.5 full-R1@0.7 full-mIoU'],
  ])('the figures that they give: %s', (protocol, keys) => {
    const truth = [asked(1, [at(0, 10), at(20, 171)], { duration: 200 })];
    expect(Object.keys(evaluate(truth, [answered(1, [])], { protocol }).brief)).toEqual(
      keys.split(' ').map((key) => `MR-${key}`),
    );
  });
});

it('refuses an unknown protocol, and lists the known ones', () => {
  expect(() => evaluate([], [], { protocol: 'toString' as ProtocolName })).toThrow('Choose from vtg, moment-detr');
});
