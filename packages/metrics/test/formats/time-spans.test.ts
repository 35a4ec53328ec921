import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parseTimeSpans, type Span } from '../../src/index.js';

const flat = (text: string) => parseTimeSpans(text).flatMap(({ start, end }) => [start, end]);

describe('parseTimeSpans', () => {
  it.each<[string, number[]]>([
    ['[4.5, 11]', [4.5, 11]],
    ['(4, 11)', [4, 11]],
    ['4, 11', [4, 11]],
    ['4.5 11.5', [4.5, 11.5]],
    ['[1,200]', [1, 200]],
    ['[1e-05, 2]', [0.00001, 2]],
    ['[[1, 2, 0.9], [3, 4, 0.8]]', [1, 2, 3, 4]],
    ['[1, 2, 3, 4, 5]', [1, 2, 3, 4]],
    ['```json\n[["0:05", "1:02.3"]]\n```', [5, 62.3]],
    ['[{"id": 7, "end": 9, "score": 0.4, "start": 3}, {"start_time": "12s", "end_time": "15s"}]', [3, 9, 12, 15]],
    ['[{"start": 1}, {"end": 9, "start": 3}]', [3, 9]],
    ['{"startTime":3,"endTime":9}', [3, 9]],
    ['{"event_start": 3, "event_end": 9}', [3, 9]],
    ['{"from": 3, "to": 9}', [3, 9]],
    ['{"timestamps": [3, 9], "confidence": 0.8}', [3, 9]],
    ['[[1, 2], [30, 4', [1, 2]],
    ['[[1, 2], [30, 41.', [1, 2]],
    ['[[1, 2], [30, 41]', [1, 2, 30, 41]],
    ['[{"start": 1, "end": 2}, {"start": 5, "en', [1, 2]],
    ['It runs from 3.2 to 9 seconds.', [3.2, 9]],
    ['From 3 s until 9 s, and between 20 and 31 seconds', [3, 9, 20, 31]],
    ['from second 3 to second 9', [3, 9]],
    ['from about 3 seconds to approximately 9 seconds', [3, 9]],
    ['The dog starts at 3 seconds and ends at 9.', [3, 9]],
    ['It starts at 3.5s and lasts until 9s.', [3.5, 9]],
    ['**Start time:** 3.0\n**End time:** 9.0', [3, 9]],
    ['Start: 3, End: 9 and 14.0, 17.0', [3, 9, 14, 17]],
    ['<start>3</start><end>9</end>', [3, 9]],
    ['3-9', [3, 9]],
    ['\u001b[32m10 to 20.5 s\u001b[0m', [10, 20.5]],
    ['3.2s–9s; 12 — 15; 20~25', [3.2, 9, 12, 15, 20, 25]],
    ['- 3 - 9\n- 12 - 15', [3, 9, 12, 15]],
    ['1. 3.5 - 9.5\n2. 12 - 15', [3.5, 9.5, 12, 15]],
    ['<3.2 seconds> to <9.0 seconds>', [3.2, 9]],
    ['<Span_2> 3.5 to 9', [3.5, 9]],
    ['00:01:02,500 --> 01:00:00,000', [62.5, 3600]],
    ['1m30s to 2 minutes and 5 seconds', [90, 125]],
    ['from 1m30 to 2m10', [90, 130]],
    ['from 1 minute 30 to 2 minutes', [90, 120]],
    ['from 12,5 to 20,5 seconds (approx.)', [12.5, 20.5]],
    ['from 1,200 to 1,300 seconds (roughly)', [1200, 1300]],
    ['It is at (12,20)', [12, 20]],
    ['2 to 3 minutes', [120, 180]],
    ['500 ms to 2 s', [0.5, 2]],
    ['from 1,200 to 1,260 seconds', [1200, 1260]],
    ['3,5 - 9,25 s', [3.5, 9.25]],
    ['3-9,12-15', [3, 9, 12, 15]],
    ['3秒到9秒', [3, 9]],
    ['<think>Maybe 1 to 2.</think><answer>3 to 9</answer>', [3, 9]],
    ['9 to 3', [9, 3]],
    ['The clip lasts 30.5 seconds, 3.2 to 9.0 is the answer', [3.2, 9]],
    ['Event 1 - 3.2 to 9.0', [3.2, 9]],
    ['[12.5; 20.1]', [12.5, 20.1]],
    ['Start - 3, End - 9', [3, 9]],
    ['It begins at the 5-second mark and ends at the 12-second mark.', [5, 12]],
    ['He walks from 5 to 10 across the room', [5, 10]],
    ['From 3 to 9 shows 2 dogs', [3, 9]],
  ])('reads %j', (text, expected) => {
    expect(flat(text)).toEqual(expected);
  });

  it.each([
    '',
    '[]',
    'The video does not show that.',
    'There are 2 people and 3 dogs.',
    'She knocks 2-3 times.',
    'I am 80-90% sure.',
    'Filmed on 2024-01-15.',
    'frames 10 to 20',
    'At 12.5 seconds, 14 people watch.',
    'It starts at 4 seconds.',
    '[-1, -1]',
    '{"start": -1, "end": -1}',
    'from -2 to 5 seconds',
    '-1, -1',
    '[NaN, 4]',
    '<think>Maybe 1 to 2',
  ])('finds nothing in %j', (text) => {
    expect(flat(text)).toEqual([]);
  });

  const time = fc.nat(99_999).map((tenths) => tenths / 10);
  const spans = fc.array(fc.record({ start: time, end: time }), { maxLength: 5 });
  const clock = (seconds: number) => new Date(Math.round(seconds * 1000)).toISOString().slice(11, 21);
  const json: ((all: Span[]) => string)[] = [
    (all) => JSON.stringify(all),
    (all) =>
      JSON.stringify(
        all.map(({ start, end }) => ({ end, score: 0.5, start })),
        null,
        4,
      ),
    (all) => `\`\`\`json\n${JSON.stringify(all.map(({ start, end }) => [start, end]))}\n\`\`\``,
  ];
  const prose: typeof json = [
    (all) => `It happens ${all.map(({ start, end }) => `from ${start} to ${end} seconds`).join(' and ')}.`,
    (all) => all.map(({ start, end }) => `${clock(start)}-${clock(end)}`).join('\n'),
    (all) => all.map(({ start, end }) => `Start: ${start}, End: ${end}`).join('; '),
  ];

  it('reads back what is written in any style', () => {
    fc.assert(
      fc.property(spans, fc.constantFrom(...json, ...prose), (all, write) => {
        expect(parseTimeSpans(write(all))).toEqual(all);
      }),
      { numRuns: 300 },
    );
  });

  it('gives only whole spans of JSON that is cut off anywhere', () => {
    fc.assert(
      fc.property(spans, fc.constantFrom(...json), fc.nat(), (all, write, cut) => {
        const found = parseTimeSpans(write(all).slice(0, cut % write(all).length));
        expect(found).toEqual(all.slice(0, found.length));
      }),
      { numRuns: 300 },
    );
  });

  it('gives finite times from 0 for any text', () => {
    const piece = fc.constantFrom(...'0123456789.:,-[]{}e ', ' to ', 'start', 'end', 'min', 's');
    fc.assert(
      fc.property(fc.string({ unit: piece, maxLength: 40, size: 'max' }), (text) =>
        flat(text).every((t) => t >= 0 && t < Infinity),
      ),
      { numRuns: 1000 },
    );
  });
});
