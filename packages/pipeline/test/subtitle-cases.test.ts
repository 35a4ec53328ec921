import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parseSubtitles } from '../src/subtitles/parse.js';
import { regroupCues } from '../src/subtitles/regroup.js';

const bytesOf = (name) => readFileSync(join(import.meta.dirname, 'fixtures/media/subtitles', name));

function read(data) {
  const warnings = [];
  const source = typeof data === 'string' || ArrayBuffer.isView(data) ? data : JSON.stringify(data);
  return { cues: parseSubtitles(source, { onWarning: (message) => warnings.push(message) }), warnings };
}
const textsOf = (data) => read(data).cues.map(({ text }) => text);
const timesOf = (data) => read(data).cues.map(({ start, end }) => [start, end]);
const refusal = (message, code = 'BAD_INPUT') =>
  expect.objectContaining({ code, message: expect.stringMatching(message) });

const SRT = String(bytesOf('base.srt'));
const TALK = read(SRT).cues;
const CLEAN = { cues: TALK, warnings: [] };

test('the talk has bread at 45 s', () => {
  expect(TALK).toHaveLength(24);
  expect(TALK[9]).toEqual({ start: 45, end: 50, text: 'To make bread you mix flour with water and yeast.' });
});

test.each(['utf16.srt', 'base.ass', 'ms-1000.srt', 'nan-score.json'])('%s is the talk', (name) => {
  expect(read(bytesOf(name))).toEqual(CLEAN);
});

describe('encodings', () => {
  test.each([SRT, JSON.stringify(TALK), String(bytesOf('base.ass'))])('UTF-16 of either order (%#)', (text) => {
    const little = Buffer.from(`\uFEFF${text}`, 'utf16le');
    expect(read(little)).toEqual(CLEAN);
    expect(read(little.swap16())).toEqual(CLEAN);
  });

  test.each([
    ['cp1252.srt', /^line 3: a character is lost.*Windows-1252.*Save the subtitles as UTF-8/],
    ['stray-byte.vtt', /^line \d+: .* lost, as the file is not all UTF-8/],
  ])('%s loses no cue, and names the cause', (name, warning) => {
    const { cues, warnings } = read(bytesOf(name));
    expect(cues.map(({ start }) => start)).toEqual(TALK.map(({ start }) => start));
    expect(cues.slice(9, 12)).toEqual(TALK.slice(9, 12));
    expect(warnings).toEqual([expect.stringMatching(warning)]);
  });

  test('a stray byte among the times costs nothing', () => {
    expect(read(Buffer.from(SRT.replace('00:00:45,000 -->', '00:00:45,000\xa0-->'), 'latin1'))).toEqual(CLEAN);
  });

  test('words that are all lost are refused', () => {
    const russian = Buffer.from('00:01.000 --> 00:02.000\n\xcf\xf0\xe8\xe2\xe5\xf2, \xec\xe8\xf0!', 'latin1');
    expect(() => read(russian)).toThrow(refusal(/not UTF-8 text/));
    expect(() => read(Buffer.from(SRT, 'utf16le'))).toThrow(refusal(/in UTF-8/));
  });
});

describe('one flawed cue', () => {
  test('reversed-cue.srt is the talk', () => {
    expect(read(bytesOf('reversed-cue.srt'))).toEqual({
      cues: TALK,
      warnings: ['line 90: it ends before it starts. Its times are estimated.'],
    });
  });

  test.each([
    ['00:00:45,000 --> 00:00:00,000', 45],
    ['00:00:45,000 --> 00:00:75,000', 45],
    ['00:00:45,000 --> 900:00:50,000', 45],
    [`00:00:45,000 --> ${'9'.repeat(60)}:00:50,000`, 45],
    ['00:00:45,000 00:00:50,000', 45],
    ['00:00:45,000 -->', 45],
    ['00:00:45,000', 45],
    // Ten words take 4 s.
    ['00:10:45,000 --> 00:00:50,000', 46],
    ['-00:00:45,000 --> 00:00:50,000', 46],
    ['00:0O:45,000 --> 00:00:50,000', 46],
  ])('%s keeps its words', (line, start) => {
    expect(read(SRT.replace('00:00:45,000 --> 00:00:50,000', line))).toEqual({
      cues: TALK.with(9, { ...TALK[9], start }),
      warnings: [expect.stringMatching(/^line 38: .*Its times are estimated\.$/)],
    });
  });

  test('with no usable time it is left out, and does not join the cue before', () => {
    expect(read(SRT.replace('00:00:45,000 --> 00:00:50,000', '00:xx --> 00:yy'))).toEqual({
      cues: TALK.toSpliced(9, 1),
      warnings: [expect.stringMatching(/^line 38: "00:xx --> 00:yy" must be two times.*It is left out\.$/)],
    });
  });

  test('words on the line of times are words', () => {
    expect(read(SRT.replace('00:00:50,000\nTo', '00:00:50,000 To'))).toEqual(CLEAN);
  });

  test('a file that is cut anywhere in the head of a cue says so', () => {
    for (let length = 1; length <= 32; length++) {
      const { cues, warnings } = read(SRT.slice(0, SRT.indexOf('10\n00:00:45') + length));
      expect(cues).toEqual(TALK.slice(0, 9));
      expect(warnings).toEqual([expect.stringMatching(/^line 3[78]: /)]);
    }
  });

  test.each([
    [{ end: undefined }, TALK, 'its end is missing'],
    [{ end: 3 }, TALK, 'it ends before it starts'],
    [
      { start: 'soon' },
      TALK.with(9, { ...TALK[9], start: 46 }),
      'its start must be a number of seconds, but is "soon"',
    ],
    [{ start: null, end: -1 }, TALK.toSpliced(9, 1), 'its start must be a number of seconds, but is null'],
    [{ text: null }, TALK.toSpliced(9, 1), 'its text must be text, but is null'],
  ])('in JSON: %j', (change, cues, flaw) => {
    expect(read({ segments: TALK.with(9, { ...TALK[9], ...change }) })).toEqual({
      cues,
      warnings: [expect.stringContaining(`segments[9]: ${flaw}.`)],
    });
  });

  test('many flaws give few warnings, and only flaws a refusal', () => {
    const { warnings } = read(TALK.map(({ start, text }) => ({ start, text })));
    expect(warnings.slice(5)).toEqual(['Further flawed cues: 19.']);
    expect(() => read([{ name: 'a' }])).toThrow(refusal(/^no cue can be read\. \[0\]: its text is missing/));
  });
});

describe('times', () => {
  test.each([
    ['00:00:59,1000 --> 00:01:60,000', [60, 120]],
    ['00:00:44.1000 --> 00:00:45.2500', [44.1, 45.25]],
  ])('%s', (line, times) => expect(timesOf(`${line}\nwords`)).toEqual([times]));

  test('a time that is spoken stays words', () => {
    expect(textsOf(bytesOf('spoken-time.srt'))).toEqual(['Read from John 3:16.', '10:30:15, the log says.']);
    for (const words of ['10:30 --> 11:00', '10:30 -> 11:00 is lunch', '01:02.345 was her time', '42\n3:16 it is']) {
      const cues = TALK.with(9, { ...TALK[9], text: words.replace('\n', ' ') });
      expect(read(SRT.replace(TALK[9].text, words))).toEqual({ cues, warnings: [] });
    }
  });

  test('a clock that starts again every 30 s is refused', () => {
    const again = refusal(/the times start again every 30 s/);
    expect(() => read(bytesOf('resets-every-30s.json'))).toThrow(again);
    const wrapped = TALK.map(({ start, text }) => ({ start: start % 30, end: (start % 30) + 5, text }));
    expect(() => read({ segments: wrapped })).toThrow(again);
    expect(() =>
      read(wrapped.map(({ start, end, text }) => `0:${start}.0 --> 0:${end}.0\n${text}\n\n`).join('')),
    ).toThrow(again);
    expect(() => read({ chunks: [28, 25].map((end) => ({ timestamp: [0, end], text: 'words' })) })).toThrow(again);
  });

  test('joined files are warned of, and cues that are merely out of order are not', () => {
    expect(read(`${SRT}${SRT}`).warnings).toEqual([expect.stringMatching(/^line 98: the times start again/)]);
    expect(read(TALK.toReversed())).toEqual(CLEAN);
    expect(read([...TALK.slice(12), ...TALK.slice(0, 12)])).toEqual(CLEAN);
    expect(read([...TALK.slice(1, 6), TALK[0]])).toEqual({ cues: TALK.slice(0, 6), warnings: [] });
  });

  test('milliseconds are not taken for seconds', () => {
    const late = TALK.map(({ start, end, text }) => ({ start: 1000 * start, end: 1000 * end, text }));
    expect(() => read(late)).toThrow(refusal(/look like milliseconds/));
    expect(() => read({ words: [0, 300].map((start) => ({ start, end: start + 250, text: 'a' })) })).toThrow(
      'milliseconds',
    );
  });
});

describe('markup', () => {
  test('lessthan.srt and voices.vtt have the words as spoken', () => {
    expect(textsOf(bytesOf('lessthan.srt'))).toEqual([
      'loop while i<p and j>0 then stop',
      'the <p> tag and the <span> tag',
    ]);
    expect(textsOf(bytesOf('voices.vtt'))).toEqual(['yes no']);
  });

  test.each([
    ['if a<b and c>d or i<v and j>0 or x<s and y=2>1', undefined],
    ['<v Ann>yes <v Bob>no', 'yes no'],
    ['\u001b[38;5;71mgreen\u001b[0m words', 'green words'],
    ['<p>one</p><p>two</p>', 'one two'],
    ['<span style="color:red">un</span><b>usual</b>', 'unusual'],
  ])('in SRT: %s', (words, text = words) => expect(textsOf(`00:01,000 --> 00:02,000\n${words}`)).toEqual([text]));

  test('in WebVTT, voices that are not closed are parted too', () => {
    expect(textsOf('WEBVTT\n\n00:01.000 --> 00:02.000\n<v Ann>yes<v Bob>no')).toEqual(['yes no']);
  });
});

describe('ASS and SSA', () => {
  const ass = (...events) => ['; made by hand', '[Script Info]', '[Events]', ...events].join('\n');
  const dialogue = (text, layer = 0) => `Dialogue: ${layer},0:00:01.00,0:00:02.50,Default,Ann,0,0,0,,${text}`;

  test.each([
    ['{\\i1}one{\\i0},\\Ntwo\\nthree\\hfour', ['one, two three four']],
    ['{check this line}bake {\\k20}it{\\pos(1,2)} if i<b>0', ['bake it if i<b>0']],
    ['{\\an7\\p1}m 0 0 l 100 0{\\p0}', []],
    ['up{\\p4}m 0 0{\\c&H0&}l 9 9{\\p0}down{\\p1}m 1 1', ['up down']],
  ])('%s', (text, expected) => expect(textsOf(ass(dialogue(text)))).toEqual(expected));

  test('comments and further layers are not speech', () => {
    const comment = dialogue('aside').replace('Dialogue', 'Comment');
    expect(textsOf(ass(comment, dialogue('sign'), dialogue('{\\blur2}sign', 1)))).toEqual(['sign']);
  });

  test('the Format line orders the fields, and a flawed event is named', () => {
    const events = [
      'Format: Marked, End, Start, Text',
      'Dialogue: Marked=0,0:00:04.00,0:00:01.25,a, b',
      'Dialogue: 0,0:0',
    ];
    expect(read(ass(...events))).toEqual({
      cues: [{ start: 1.25, end: 4, text: 'a, b' }],
      warnings: [expect.stringMatching(/^line 6: .* has too few fields/)],
    });
  });
});

describe('JSON', () => {
  test('a bare list, in any of the forms', () => {
    expect(read(bytesOf('list.json')).cues).toEqual([{ start: 1, end: 3, text: 'knead' }]);
    expect(read(TALK.map(({ start, end, text }) => ({ timestamp: [start, end], text })))).toEqual(CLEAN);
    expect(read(TALK.map(({ start, text }) => ({ start, duration: 5, text })))).toEqual(CLEAN);
  });

  test("Python's NaN and Infinity are no flaw, and stay in words", () => {
    const json =
      '[{"p": NaN, "q": [-Infinity], "start": 1, "end": 2, "text": "\\"NaN\\" to Infinity\\\\", "r": Infinity}]';
    expect(read(json)).toEqual({ cues: [{ start: 1, end: 2, text: '"NaN" to Infinity\\' }], warnings: [] });
  });

  test('a value of any depth is only a flaw', () => {
    const deep = `[{"text": "a", "start": ${'['.repeat(50_000)}${']'.repeat(50_000)}}]`;
    expect(() => read(deep)).toThrow(refusal(/its start must be a number/));
  });
});

describe('times of words', () => {
  const words = read(bytesOf('word-level.json')).cues;
  const isTalk = (data) =>
    expect(regroupCues(read(data).cues)).toEqual(TALK.map((cue) => ({ ...cue, end: expect.closeTo(cue.end, 1) })));
  const clock = (seconds) => new Date(Math.round(seconds * 1000)).toISOString().slice(11, 23);
  const asWords = words.map(({ text, ...times }) => ({ ...times, word: ` ${text}` }));
  const whole = TALK.map(({ text }) => text).join(' ');

  test('a word a cue is the talk, in any format', () => {
    isTalk(bytesOf('word-level.json'));
    isTalk(words.map(({ start, end, text }) => `${clock(start)} --> ${clock(end)}\n${text}\n`).join('\n'));
    isTalk({ text: whole, words: asWords });
  });

  test("whisper.cpp's tokens are made whole words", () => {
    const tokens = words.flatMap(({ start, end, text }) =>
      text.length > 6
        ? [
            [start, start, ` ${text.slice(0, 3)}`],
            [start, end, text.slice(3)],
          ]
        : [[start, end, ` ${text}`]],
    );
    isTalk({
      transcription: tokens.map(([from, to, text]) => ({ offsets: { from: from * 1000, to: to * 1000 }, text })),
    });
  });

  test('a cue of minutes uses them', () => {
    isTalk({ segments: [{ start: 0, end: 600, text: whole, words: asWords }] });
    isTalk({ segments: [{ start: 0, end: 600, text: whole, words: asWords.with(3, { word: ' thanks' }) }] });
    isTalk(
      `WEBVTT\n\n00:00.000 --> 02:00.000\n${words.map(({ start, text }) => `<${clock(start)}><c> ${text}</c>`).join('')}`,
    );
  });

  test('but not if words are missing, or lie outside it', () => {
    expect(textsOf({ segments: [{ start: 0, end: 120, text: whole, words: asWords.slice(0, -1) }] })).toEqual([whole]);
    expect(textsOf({ segments: [{ start: 300, end: 420, text: whole, words: asWords }] })).toEqual([whole]);
  });
});

test('what is too large, or is not text, is refused at once', () => {
  expect(() => read(new Uint8Array(64_000_001))).toThrow(refusal(/limit for subtitles is 64 MB/, 'TOO_LARGE'));
  expect(() => parseSubtitles(null)).toThrow(refusal(/give text/, 'INVALID_ARGUMENT'));
});
