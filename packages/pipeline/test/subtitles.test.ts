import { describe, expect, test } from 'vitest';
import { isSubtitleName } from '../src/subtitles/formats.js';
import { parseSubtitles } from '../src/subtitles/parse.js';

const CUES = [
  { start: 1, end: 2.5, text: 'Knead the dough, café style.' },
  { start: 62.345, end: 64, text: '42' },
  { start: 3600, end: 3601.1, text: 'Salt & pepper' },
];
const BLOCKS = [
  '1\n00:00:01,000 --> 00:00:02,500\nKnead the dough,\ncafé style.\n',
  '2\n00:01:02,345 --> 00:01:04,000\n42\n',
  '3\n01:00:00,000 --> 01:00:01,100\nSalt & pepper\n',
];
const SRT = BLOCKS.join('\n');
const VTT = `WEBVTT - bread
Kind: captions

STYLE
::cue { color: red }

first
00:01.000 --> 00:02.500 align:start position:0%
<v.loud Ann Lee>Knead <00:01.500><c>the</c> dough,
caf&eacute;&nbsp;style.</v>

NOTE a remark
on two lines

01:02.345 --> 01:04.000
42

the last
01:00:00.000 --> 01:00:01.100
Salt &amp; pepper
`;
const withoutCounters = SRT.replace(/^\d\n/gm, '');
const textOf = (words) => parseSubtitles(`00:01.000 --> 00:02.000\n${words}`)[0].text;

describe('SRT and WebVTT', () => {
  test.each(
    Object.entries({
      SRT,
      WebVTT: VTT,
      'a byte-order mark': `\uFEFF${VTT}`,
      'joined files': BLOCKS.map((block) => `\uFEFF${block}`).join(''),
      CRLF: SRT.replaceAll('\n', '\r\n'),
      CR: VTT.replaceAll('\n', '\r'),
      'a blank line after every line': SRT.replaceAll('\n', '\r\r\n'),
      'no blank lines': BLOCKS.join(''),
      'no counters': withoutCounters,
      'no counters and no blank lines': withoutCounters.replaceAll('\n\n', '\n'),
      'one counter missing': SRT.replace('\n3\n', '\n'),
      'spaces around lines': SRT.replaceAll('\n', ' \t\n '),
      'a title': `Bread\n\n${SRT}`,
      'cues out of order': BLOCKS.toReversed().join('\n'),
      'an empty cue': SRT.replace('\n2\n', '\n2\n00:00:03,000 --> 00:00:04,000\n\n3\n'),
      'dashes for arrows': SRT.replaceAll(' --> ', '—>'),
      'short times': SRT.replace('00:00:01,000 --> 00:00:02,500', '0:0:1 --> 0:00:02.5'),
      coordinates: SRT.replace('02,500', '02,500  X1:40 X2:600 Y1:20 Y2:50'),
    }),
  )('%s', (_, text) => {
    expect(parseSubtitles(text)).toEqual(CUES);
    expect(parseSubtitles(new TextEncoder().encode(text))).toEqual(CUES);
  });

  test.each([
    ['{\\an8}<i>Up <font color="#f00">here</font></I>', 'Up here'],
    ['one<br/>two\\Nthree\\hfour', 'one two three four'],
    ['<ruby>漢<rt>kan</rt></ruby>字', '漢字'],
    ['&lt;i&gt; &#39;a&#x27; R&D &copy', "<i> 'a' R&D &copy"],
    ['<inaudible> x < y > z {a}', '<inaudible> x < y > z {a}'],
    ['input --> output\n10:30 is too late', 'input --> output 10:30 is too late'],
  ])('%s reads as %s', (words, text) => expect(textOf(words)).toBe(text));

  test('overlapping and repeated cues all stay', () => {
    const cues = parseSubtitles('00:02.000 --> 00:04.000\nNo.\n\n00:01.000 --> 00:03.000\nNo.\n');
    expect(cues.map(({ start }) => start)).toEqual([1, 2]);
  });

  test("YouTube's rolling captions give each line once", () => {
    const rolling = [
      'WEBVTT\nKind: captions\nLanguage: en',
      '00:00:00.000 --> 00:00:01.990 align:start position:0%\n \nmix<00:00:00.500><c> it</c>',
      '00:00:01.990 --> 00:00:02.000 align:start position:0%\nmix it\n ',
      '00:00:02.000 --> 00:00:03.990 align:start position:0%\nmix it\nmix<00:00:02.500><c> it</c>',
      '00:00:03.990 --> 00:00:04.000 align:start position:0%\nmix it\n ',
      '00:00:04.000 --> 00:00:06.000 align:start position:0%\nmix it\nthen<00:00:04.500><c> bake</c>',
    ];
    expect(parseSubtitles(rolling.join('\n\n'))).toEqual([
      { start: 0, end: 2, text: 'mix it' },
      { start: 2, end: 4, text: 'mix it' },
      { start: 4, end: 6, text: 'then bake' },
    ]);
  });

  test.each(['WEBVTT', 'WEBVTT\n\nNOTE silence\n'])('%j has no cues', (text) => {
    expect(parseSubtitles(text)).toEqual([]);
  });

  test.each([
    [' \n', /the file is empty/],
    ['Just some notes.', /no line has times/],
    ['WEBVTT\n\nwords with no time', /no line has times/],
  ])('a fault is named (%#)', (data, message) => expect(() => parseSubtitles(data)).toThrow(message));
});

describe("Whisper's JSON", () => {
  const parse = (json) => parseSubtitles(`\uFEFF${JSON.stringify(json)}`);

  test.each([
    ['segments', ({ start, end }) => ({ id: 0, start, end })],
    ['transcription', ({ start, end }) => ({ offsets: { from: start * 1000, to: end * 1000 } })],
    ['chunks', ({ start, end }) => ({ timestamp: [start, end] })],
  ])('%s', (list, times) => {
    const entries = [...CUES, { start: 5, end: 6, text: '' }].map((cue) => ({ ...times(cue), text: ` ${cue.text}` }));
    expect(parse({ text: 'all', [list]: entries.reverse() })).toEqual(CUES);
  });

  test('a chunk with no end lasts to the next one, or as long as its words take', () => {
    const chunks = [1, 4].map((start) => ({ timestamp: [start, null], text: 'one two three four five' }));
    expect(parse({ chunks }).map(({ end }) => end)).toEqual([4, 6]);
  });

  test('a fault is named', () => {
    expect(() => parse({ text: 'no times' })).toThrow('no Whisper transcript');
    expect(() => parseSubtitles('{\n"segments": []\n"text": ""}')).toThrow('line 3: not valid JSON');
  });
});

test('subtitles are known by their extension', () => {
  const names = ['a.srt', 'a.en.VTT', 'a.Json', 'a.mp4', 'srt', 'a.jsonl'];
  expect(names.filter(isSubtitleName)).toEqual(names.slice(0, 3));
});
