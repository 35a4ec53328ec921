import { ok } from 'node:assert';
import { parseTimeSpans } from '@vtg/metrics';
import { checkAnswer } from '../../packages/f2g/src/language/prompt.js';
import type { Target } from './fuzzer.js';

const DURATION = 30.5;
const POOL = {
  time: { steps: 61, step: 0.5, duration: DURATION },
  units: [0, 8, 16, 24].map((start) => ({ start, end: start + 6 })),
};

/** What a language model says, read both freely and as F2G's strict form. */
export const answers: Target = {
  seeds: () => [
    '<span_3> 04-12 a person opens the door',
    '<span_0> 3.5s to 30.9 s',
    '<span_1>\n10–31',
    '```json\n[["0:05", "1:02.3"], [3, 4, 0.8]]\n```',
    '[{"id": 7, "end": 9, "score": 0.4, "start": 3}, {"start_time": "12s", "end_time": "15s"}]',
    'From 3 s until 9 s, and between 20 and 31 seconds',
    'The dog starts at about 3 seconds and ends at 9.',
    '**Start time:** 3.0\n**End time (in seconds):** 9.0',
    '<think>Maybe 1 to 2.</think><answer><start>3</start><end>9</end></answer>',
    '1. 3.5 - 9.5\n2. 12 - 15; 20~25, (12,20), [-1, -1]',
    '00:01:02,500 --> 01:00:00,000',
    '1m30s to 2 minutes and 5 seconds, or 500 ms to 1e2 s',
    'from 12,5 to 1,300 seconds, frames 3 to 9, 2-3 times on 2024-01-02',
    '3秒到9秒',
  ],
  pieces: [
    ...'<span_2> <span_ <think> </think> start end from to and between until second s ms min h at the is'.split(' '),
    ...[
      '1:',
      '1,',
      '1.',
      '1 ',
      '1e9',
      '1h ',
      '1-2 ',
      ' to ',
      ' at',
      ' - ',
      '–',
      '→',
      '..',
      '**',
      '"start": ',
      'frame ',
    ],
  ],
  parse(input) {
    const text = new TextDecoder().decode(input);
    const spans = parseTimeSpans(text);
    for (const { start, end } of spans) {
      ok(start >= 0 && end >= 0 && Number.isFinite(start) && Number.isFinite(end), 'a time is negative or not finite');
    }
    const { id, start, end } = checkAnswer(text, POOL);
    ok(id in POOL.units && 0 <= start && start < end && end <= DURATION, 'the answer is outside the pool or the video');
    return `unit ${id}, ${spans.length} spans`;
  },
};
