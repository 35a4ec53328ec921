import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import {
  compareSystems,
  discountedRecall,
  evaluate,
  meanIou,
  momentMap,
  type Prediction,
  recall,
} from '../../src/index.js';
import { percent } from '../../src/spans/round.js';
import { answered, asked, at, retrieval, scored, some } from '../arbitraries.js';

const target = [at(0, 10)];
const right = [scored(0, 10)];
const wrong = [scored(50, 60)];
const truth = [1, 2, 3, 4].map((id) => asked(id, target));

describe('evaluate', () => {
  it('agrees with the pure scores, in plain JSON', () => {
    fc.assert(
      fc.property(some(retrieval), (queries) => {
        const annotations = queries.map((query, id) => asked(id, query.truth));
        const report = evaluate(
          annotations,
          queries.map(({ moments }, id) => answered(id, moments)),
          { resamples: 5 },
        );
        expect(report.brief).toMatchObject({
          'MR-full-R1@0.7': percent(recall(queries, { threshold: 0.7 })),
          'MR-full-mIoU': percent(meanIou(queries)),
          'MR-full-mAP': percent(momentMap(queries)),
          'MR-full-mAP@0.75': percent(momentMap(queries, { thresholds: [0.75] })),
        });
        expect(report.short?.['MR-mAP']?.average ?? Number.NaN).toBe(percent(momentMap(queries, { lengths: [0, 10] })));
        const timed = queries.map((query) => ({ ...query, duration: 100 }));
        expect(report.diagnostics['dR1@0.5']).toBe(percent(discountedRecall(timed)));
        expect(report.diagnostics['R5@0.5'] ?? report.brief['MR-full-R1@0.5']).toBe(percent(recall(queries, { n: 5 })));
        expect(JSON.parse(JSON.stringify(report))).toStrictEqual(report);
      }),
    );
  });

  it('gives the same intervals in any order of queries and predictions', () => {
    fc.assert(
      fc.property(fc.array(fc.boolean(), { minLength: 2 }), (hits) => {
        const annotations = hits.map((_, id) => asked(id, target));
        const predictions = hits.map((hit, id) => answered(id, hit ? right : wrong));
        const report = evaluate(annotations, predictions, { resamples: 20 });
        expect(evaluate(annotations.toReversed(), predictions, { resamples: 20 })).toEqual(report);
        expect(evaluate(annotations, predictions.toReversed(), { resamples: 20 })).toEqual(report);
      }),
    );
  });

  it('averages mAP over queries first, which NumPy rounds to 53.12 here and the other order to 53.13', () => {
    const thresholdsReached = [9, 8, 4, 5, 5, 5, 1, 4, 3, 9, 7, 2, 9, 8, 1, 5];
    const annotations = thresholdsReached.map((_, id) => asked(id, [at(0, 100)]));
    const predictions = thresholdsReached.map((count, id) => answered(id, [scored(0, 47 + 5 * count)]));
    expect(evaluate(annotations, predictions).brief['MR-full-mAP']).toBe(53.12);
  });

  it('resamples videos and not queries', () => {
    const intervalWith = (copies: number, videos: number) => {
      const ids = Array.from({ length: videos * copies }, (_, id) => id);
      const annotations = ids.map((id) => asked(id, target, { video: `v${id % videos}` }));
      return evaluate(
        annotations,
        ids.map((id) => answered(id, id % 2 ? right : wrong)),
      ).intervals['MR-full-R1@0.5'];
    };
    expect(intervalWith(1, 100)).toEqual([expect.closeTo(40, -0.5), expect.closeTo(60, -0.5)]);
    expect(intervalWith(5, 100)).toEqual(intervalWith(1, 100));
    expect(intervalWith(5, 1)).toBeUndefined();
  });

  it('counts missing, extra and malformed predictions, and keeps the missing in the denominator', () => {
    const predictions = [
      answered('1', right),
      answered(2, [scored(10, 0)]),
      answered(3, [], { answer: 'No.' }),
      answered(9, right),
    ];
    expect(evaluate(truth, predictions)).toMatchObject({
      counts: { queries: 4, missing: 1, extra: 1, malformed: 2 },
      flagged: { missing: [4], extra: [9], malformed: [2, 3] },
      brief: { 'MR-full-R1@0.5': 25, 'MR-full-mAP': 25 },
    });
  });

  it('scores a negative time as written, and counts it', () => {
    expect(evaluate([truth[0]], [answered(1, [scored(-10, 10)])])).toMatchObject({
      counts: { malformed: 1 },
      brief: { 'MR-full-mIoU': 50 },
    });
  });

  it('scores highlights alone, with a miss for a query that has no scores', () => {
    const rated = truth.map((one) => ({ ...one, highlights: [{ clip: 1, ratings: [3, 3, 0] }] }));
    const report = evaluate(rated, [{ id: 1, saliency: [0, 1] }, { id: 2 }]);
    expect(report).toMatchObject({
      counts: { missing: 2, malformed: 1 },
      'HL-min-Good': { 'HL-mAP': 16.67, 'HL-Hit1': 25 },
    });
    expect(report.brief['HL-min-VeryGood-Hit1']).toBe(0);
    expect(report.full).toBeUndefined();
  });

  it.each<[string, Prediction[]]>([
    ['duplicate qid "1"', [answered(1, right), answered('1', right)]],
    ['duplicate qid 1', [answered(1, right, { video: 'v1' }), answered(1, right)]],
    ['qid 1 is about video "other", but about "v1" at truth 1', [answered(1, right, { video: 'other' })]],
    ['no prediction has the qid of a query. This one has "x", and truth 1 has 1', [answered('x', right)]],
    ['The prediction for qid 2: times must be finite', [answered(2, [scored(0, Number.NaN)])]],
    ['line 5: a score is not a number', [answered(2, right, { confidence: Number.NaN, origin: 'line 5' })]],
    ['Nothing to score', [{ id: 1, saliency: [1] }]],
  ])('refuses with: %s', (message, predictions) => {
    expect(() => evaluate(truth, predictions)).toThrow(message);
  });

  it('refuses truth that is empty, unlabelled or given twice', () => {
    expect(() => evaluate([], [])).toThrow('no queries');
    expect(() => evaluate([asked(1, [])], [])).toThrow('truth 1: neither this query nor any other has a usable span');
    expect(() => evaluate([...truth, ...truth], [])).toThrow('duplicate qid 1');
  });
});

describe('absent queries', () => {
  const both = [...truth.slice(0, 2), ...[1, 2].map((id) => asked(id, [], { video: 'other', absent: true }))];
  const answers = [0.9, 0.4, 0.6, 0.1].map((score, i) =>
    answered(both[i].id, [scored(0, 10, score)], { video: both[i].video }),
  );

  it('share IDs with present ones, and leave the moment scores alone', () => {
    expect(evaluate(both, answers, { rejectBelow: 0.5 })).toMatchObject({
      counts: { queries: 4, absent: 2 },
      brief: { 'MR-full-R1@0.5': 100 },
      diagnostics: { AUROC: 75, 'rejection-accuracy': 50, 'false-rejection': 50 },
    });
    expect(() => evaluate(both, [answered(1, right)])).toThrow('qid 1 is asked of several videos, so it needs a vid');
  });

  it('are rejected by an empty answer, but not by a missing one', () => {
    const { diagnostics, counts } = evaluate(both, [
      answers[0],
      answers[1],
      { ...answers[2], moments: [], answer: 'No.' },
    ]);
    expect(diagnostics).toMatchObject({ AUROC: 50, 'rejection-accuracy': 50, 'false-rejection': 0 });
    expect(counts).toMatchObject({ missing: 1, malformed: 0 });
  });

  it('are ranked by a stated confidence before any score', () => {
    expect(
      evaluate(
        both,
        answers.map((one, i) => ({ ...one, confidence: -i })),
      ).diagnostics.AUROC,
    ).toBe(100);
  });

  it('count as they are under every protocol', () => {
    expect(evaluate(both, answers, { protocol: 'timelens' }).counts).toMatchObject({ queries: 4, absent: 2 });
  });
});

describe("the papers' diagnostics", () => {
  it('follow the citation, and meet proposals with all the events of their video', () => {
    const events = [asked(1, target), asked(2, [at(50, 70)], { video: 'v1' }), asked(3, target)];
    const shared = { pool: [at(0, 8), at(50, 60)], centerScores: [0.9, 0.5, 0.2, 0.1] };
    const { diagnostics } = evaluate(events, [
      answered(1, right, { ...shared, cited: 0 }),
      answered(2, wrong, { ...shared, cited: 0 }),
    ]);
    expect(diagnostics).toMatchObject({
      'Retrieve@2-mIoU': 43.33,
      'Retrieve@2-R@0.5': 66.67,
      'Cited-mIoU': 26.67,
      'Refined-mIoU': 50,
      'citation-gap': 16.67,
      'citation-gap-below-0.1': 33.33,
      uncited: 33.33,
      'matched-mIoU': 43.33,
      'Center-AP': percent((1 + 2 / 3 + 3 / 5) / 3),
    });
  });

  it('compare two decodings', () => {
    const first = [answered(1, right), answered(2, right), answered(3, wrong)];
    expect(evaluate(truth, first, { repeat: [answered(2, wrong), answered(1, right)] })).toMatchObject({
      diagnostics: {
        'stability-mIoU': 37.5,
        'stability-deviation': 25,
        'consistent-miss': 50,
        'collapse-from-0.7': 25,
      },
      repeatCounts: { missing: 2 },
    });
  });

  it('split by unseen words, and set the system against the fixed span of the training set', () => {
    const tested = ['a door', 'a red door', 'red red', 'big red old gate'].map((query, id) =>
      asked(id, target, { query }),
    );
    const training = [asked(0, [at(0, 3)], { query: 'A door.', duration: 50 })];
    const { unseen, fixedSpan } = evaluate(tested, [answered(0, right), answered(1, right)], { training });
    expect(unseen?.words[0]).toEqual({ word: 'red', count: 4 });
    expect(unseen?.groups.map(({ queries, brief }) => [queries, brief['MR-full-mIoU']])).toEqual([
      [1, 100],
      [2, 50],
      [0, undefined],
      [1, 0],
    ]);
    expect(fixedSpan).toMatchObject({
      span: at(0, 0.06),
      brief: { 'MR-full-mIoU': 60 },
      lead: { 'MR-full-mIoU': { value: -10 } },
    });
  });
});

describe('compareSystems', () => {
  const many = Array.from({ length: 40 }, (_, id) => asked(id, target));
  const finding = (count: number) => many.map(({ id }, i) => answered(id, i < count ? right : wrong));
  const base = { name: 'base', runs: [finding(10)] };

  it('gives each run, their mean and deviation, and the test against the first system', () => {
    const { systems } = compareSystems(many, [base, { name: 'new', runs: [finding(28), finding(30), finding(32)] }]);
    const [first, second] = systems.map(({ figures }) => figures['MR-full-R1@0.5']);
    expect(first).toEqual({ value: 25, runs: [25], interval: evaluate(many, finding(10)).intervals['MR-full-R1@0.5'] });
    expect(second).toMatchObject({
      value: 75,
      runs: [70, 75, 80],
      deviation: 5,
      difference: { value: 50, p: 2 / 1001 },
    });
    expect(second.difference?.interval).toEqual([expect.closeTo(34, -0.8), expect.closeTo(66, -0.8)]);
  });

  it('takes any figure that every run has', () => {
    expect(compareSystems(many, [base, base], { metrics: ['dR1@0.5'] }).metrics).toEqual(['dR1@0.5']);
    expect(() => compareSystems(many, [base, base], { metrics: ['AUROC'] })).toThrow(
      'Not every run has the figure "AUROC"',
    );
  });

  it("takes a figure by its column's heading", () => {
    const metrics = ['R1@0.5', 'mIoU', 'MR-full-mIoU'];
    expect(compareSystems(many, [base, base], { metrics }).metrics).toEqual(['MR-full-R1@0.5', 'MR-full-mIoU']);
  });

  it('needs two systems, each with a run', () => {
    expect(() => compareSystems(many, [base])).toThrow('two systems or more, but got 1');
    expect(() => compareSystems(many, [base, { name: 'new', runs: [] }])).toThrow('System "new" has no run');
  });
});
