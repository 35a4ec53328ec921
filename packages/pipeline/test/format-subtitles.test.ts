import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { formatChapters } from '../src/results/chapters.js';
import { formatSubtitles } from '../src/subtitles/format.js';
import { parseSubtitles } from '../src/subtitles/parse.js';
import { looksLikeTranscript } from '../src/subtitles/whisper.js';
import { TRICKY } from './tricky-text.js';

const FORMATS = ['srt', 'vtt', 'json'];
const read = (text) => parseSubtitles(new TextEncoder().encode(text), { onWarning: expect.unreachable });

describe('formatSubtitles', () => {
  const cues = [
    { start: 3723.0004, end: 3725.9996, text: 'Salt & pepper,\n\n1 < 2' },
    { start: 1, end: 1, text: '\u001b[31mcafé\u0000\uFFFD' },
    { start: 2, end: 3, text: ' \n' },
  ];

  test('writes each format, in order of time, with a line for each cue that has words', () => {
    expect(formatSubtitles(cues, 'srt')).toBe(
      '1\n00:00:01,000 --> 00:00:01,001\ncafé\n\n2\n01:02:03,000 --> 01:02:06,000\nSalt & pepper, 1 < 2\n\n',
    );
    expect(formatSubtitles(cues, 'vtt')).toBe(
      'WEBVTT\n\n00:00:01.000 --> 00:00:01.001\ncafé\n\n01:02:03.000 --> 01:02:06.000\nSalt &amp; pepper, 1 &lt; 2\n\n',
    );
    const json = formatSubtitles(cues, 'json', { language: 'fr' });
    expect(looksLikeTranscript(json.slice(0, 200))).toBe(true);
    expect(JSON.parse(json)).toEqual({
      language: 'fr',
      text: 'café Salt & pepper, 1 < 2',
      segments: [
        { id: 0, start: 1, end: 1.001, text: 'café' },
        { id: 1, start: 3723, end: 3726, text: 'Salt & pepper, 1 < 2' },
      ],
    });
  });

  test.each(FORMATS)('%s is read back with the same words and times, even with no cues', (format) => {
    const part = fc.oneof(fc.constantFrom(...TRICKY, ' ', '\n\n', '\r\n'), fc.string({ maxLength: 3 }));
    const text = fc.array(part, { minLength: 1, maxLength: 6 }).map((parts) => parts.join(''));
    const cue = fc.record({ pause: fc.nat(4_000_000), length: fc.integer({ min: 1, max: 60_000 }), text });
    const property = fc.property(fc.array(cue, { maxLength: 5 }), (drawn) => {
      let start = 0;
      const given = drawn.map(({ pause, length, text }) => {
        start += pause + 1;
        return { start: start / 1000, end: (start + length) / 1000, text };
      });
      const expected = given.map((cue) => ({ ...cue, text: cue.text.replace(/\s+/g, ' ').trim() }));
      expect(read(formatSubtitles(given, format))).toEqual(expected.filter(({ text }) => text !== ''));
    });
    fc.assert(property, { numRuns: 300, examples: [[[]]] });
  });

  test('refuses a wrong format, time or text', () => {
    expect(() => formatSubtitles([], 'toString')).toThrow('must be srt, vtt or json');
    for (const [start, end] of [
      [-1, 1],
      [2, 1],
      [0, Number.NaN],
      [0, 1e9],
      ['0', 1],
    ])
      expect(() => formatSubtitles([{ start, end, text: 'a' }], 'srt')).toThrow('cues[0] must have 0 <= start <= end');
    expect(() => formatSubtitles([{ start: 0, end: 1 }], 'vtt')).toThrow('cues[0] has no text');
  });
});

describe('formatChapters', () => {
  test('gives shared time to the better moment, and titles each by its text, the query or its rank', () => {
    const moments = [
      { start: 20, end: 30, score: 0.9, text: '<b>best</b> -->' },
      { start: 10, end: 40, score: 0.5, text: '' },
      { start: 22, end: 24, score: 0.4, text: 'hidden' },
      { start: 40, end: 45, score: 0.3 },
    ];
    const vtt = formatChapters(moments, { query: 'a door' });
    expect(vtt).toContain('\n&lt;b&gt;best&lt;/b&gt; --&gt;\n');
    expect(read(vtt)).toEqual([
      { start: 10, end: 20, text: 'a door' },
      { start: 20, end: 30, text: '<b>best</b> -->' },
      { start: 30, end: 40, text: 'a door' },
      { start: 40, end: 45, text: 'a door' },
    ]);
    expect(read(formatChapters(moments)).at(-1).text).toBe('Moment 4');
    expect(formatChapters([])).toBe('WEBVTT - chapters\n\n');
  });

  test('at each time there is one chapter, of the best moment there, or none', () => {
    const span = fc.tuple(fc.nat(20), fc.integer({ min: 1, max: 10 }), fc.nat(3));
    const property = fc.property(fc.array(span, { maxLength: 8 }), (spans) => {
      const moments = spans.map(([start, length, score], at) => ({
        start,
        end: start + length,
        score,
        text: `m${at}`,
      }));
      const chapters = read(formatChapters(moments));
      for (let time = 0.5; time < 30; time++) {
        const titles = (list) => list.filter(({ start, end }) => start < time && time < end).map(({ text }) => text);
        expect(titles(chapters)).toEqual(titles(moments.toSorted((a, b) => b.score - a.score)).slice(0, 1));
      }
    });
    fc.assert(property);
  });
});
