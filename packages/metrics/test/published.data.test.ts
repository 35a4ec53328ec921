import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import {
  evaluate,
  parseAnnotations,
  parseDurations,
  parsePredictions,
  parseTimeSpans,
  repairAnnotations,
} from '../src/index.js';

const text = (path: string) => readFileSync(join(process.env.VTG_DATA as string, path), 'utf8');

describe('QVHighlights', () => {
  const truth = parseAnnotations(text('qvhighlights/highlight_val_release.jsonl')).annotations;
  const predictionsOf = (name: string) => parsePredictions(text(`qvhighlights/predictions/${name}.jsonl`));
  const officialOf = (name: string) => JSON.parse(text(`qvhighlights/predictions/${name}.metrics.json`));

  it.each(['moment-detr-sample', 'moment-detr-clip', 'vtg-gpt'])('gives every official figure of %s', (name) => {
    const report = evaluate(truth, predictionsOf(name), { resamples: 0 });
    expect(report).toMatchObject(officialOf(name));
    expect([report.short, report.middle, report.long].map((bucket) => bucket?.queries)).toEqual([429, 957, 574]);
  });

  it.each(['moment-detr-sample', 'moment-detr-clip'])(
    "gives just the official brief of %s by Moment-DETR's rules",
    (name) => {
      const report = evaluate(truth, predictionsOf(name), { protocol: 'moment-detr', resamples: 0 });
      expect(report).toMatchObject(officialOf(name));
      expect(report.brief).toEqual(officialOf(name).brief);
    },
  );

  it.each([
    ['lighthouse', 53.94, 34.84],
    ['hero', 51.48, 33.94],
    ['vslnet', 45.16, 30.71],
    ['f2g', 45.16, 30.71],
  ] as const)('moves R1 under the protocol %s', (protocol, half, high) => {
    const { brief } = evaluate(truth, predictionsOf('moment-detr-sample'), { protocol, resamples: 0 });
    expect(brief).toMatchObject({ 'MR-full-R1@0.5': half, 'MR-full-R1@0.7': high });
  });
});

describe('published annotations', () => {
  const durations = parseDurations(text('formats/charades.json'));

  it.each([
    ['formats/charades_sta_train.txt', 'charades-sta', 12408, { clipped: 1802, reversed: 4 }],
    ['formats/charades_sta_test.txt', 'charades-sta', 3720, { clipped: 562 }],
    ['formats/charades_cd_train.json', 'activitynet', 11071, { clipped: 1652 }],
    ['formats/charades_cd_test_ood.json', 'activitynet', 3375, { clipped: 345, outside: 3 }],
    ['formats/activitynet_val_1.json', 'activitynet', 17505, { clipped: 134 }],
    ['formats/tacos_test.json', 'tacos', 4001, { fromFrames: 4001, clipped: 5 }],
    ['formats/didemo_val.json', 'didemo', 4180, { disputed: 2753 }],
    ['qvhighlights/highlight_val_release.jsonl', 'qvhighlights', 1550, {}],
    ['qvhighlights/highlight_test_with_gt.jsonl', 'qvhighlights', 1542, {}],
    ['qvhighlights/absent-val.jsonl', 'qvhighlights', 1550, {}],
  ])('reads %s', (path, format, queries, oddities) => {
    const file = parseAnnotations(text(path), { durations: format === 'charades-sta' ? durations : undefined });
    const { fromFrames, disputed, annotations } = file;
    const counts = Object.entries({ fromFrames, disputed, ...repairAnnotations(annotations).faults });
    expect([file.format, annotations.length]).toEqual([format, queries]);
    expect(Object.fromEntries(counts.filter(([, count]) => count > 0))).toEqual(oddities);
  });
});

describe("language models' answers", () => {
  const answers: string[] = text('formats/llm-answers.jsonl')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line).answer);

  it('give their times in pairs, since they hold no other number', () => {
    expect(answers).toHaveLength(1280);
    for (const answer of answers) {
      const whole = answer.trimStart().startsWith('[') ? answer.replace(/[\d.:]+$/, '') : answer;
      const numerals = whole.match(/\d+(?::\d+)*(?:\.\d+)?/g) ?? [];
      const times = numerals.map((numeral) => numeral.split(':').reduce((total, part) => total * 60 + Number(part), 0));
      const expected = times.slice(0, times.length - (times.length % 2)).map((time) => expect.closeTo(time, 9));
      expect(
        parseTimeSpans(answer).flatMap(({ start, end }) => [start, end]),
        answer,
      ).toEqual(expected);
    }
    expect(answers.filter((answer) => parseTimeSpans(answer).length === 0)).toEqual(['[]']);
  });
});
