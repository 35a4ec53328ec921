import { createHash } from 'node:crypto';
import { join, resolve } from 'node:path';
import fc from 'fast-check';
import { unescape as unescapeText } from 'html-escaper';
import { expect, test } from 'vitest';
import { describeFolder } from '../src/commands/find/illustrate.js';
import { outcomeOf, outcomeText } from '../src/commands/find/outcome.js';
import { lanesOf } from '../src/report/page/lanes.js';
import { reportPage } from '../src/report/page/page.js';
import { clock, ticks } from '../src/report/page/times.js';
import { printable } from '../src/report/printable.js';

const JPEG = 'data:image/jpeg;base64,AAAA';
const CLIP = 'data:video/mp4;base64,BBBB';

const moment = (more = {}) => ({ start: 20, end: 30, score: 0.9, ...more });
const video = (more = {}) => ({ name: 'a.mp4', duration: 100, strip: [], moments: [moment()], ...more });
const pageOf = (videos, more = {}) => reportPage({ query: 'a door opens', minScore: 0.35, videos, ...more });
const captured = (page, pattern) => [...page.matchAll(pattern)].map((match) => match[1]);
const tagsOf = (page) => captured(page, /<([^\s>]*)/g);
const textsOf = (page, name) => captured(page, new RegExp(`class="${name}\\b[^>]*>([^<]*)<`, 'g')).map(unescapeText);
const pointsOf = (page) =>
  captured(page, /<polyline points="([^"]*)"/g)[0]
    .split(' ')
    .map((point) => point.split(',').map(Number));

function expectToStayText(text) {
  const pageSaying = (said) => {
    const videos = [1, 2].map(() => video({ name: said, moments: [moment({ words: said, answer: said })] }));
    return pageOf(videos, { query: said });
  };
  const page = pageSaying(text);
  expect(tagsOf(page)).toEqual(tagsOf(pageSaying('plain')));
  expect(textsOf(page, 'query')).toEqual([text]);
  expect(textsOf(page, 'words')).toEqual([text, text]);
  expect(textsOf(page, 'answer')).toEqual([text, text]);
  expect(textsOf(page, 'name')).toEqual(Array(4).fill(printable(text)));
}

test.each([
  ['markup', '<img src=x onerror=alert(1)><!--'],
  ['closing tags', '</title></style></script><script>alert(1)</script>'],
  ['quotes', `" onfocus="alert(1)" '`],
  ['entities', '&lt;b&gt; &amp; &#60;'],
  ['replacement patterns', "$& $' $1"],
  ['direction marks', 'a\u202e4pm.exe\u2069 \u200fשלום'],
  ['a very long word', 'w'.repeat(10_000)],
])('queries, captions, answers and names stay text with %s', (_, text) => expectToStayText(text));

test('any string stays text', () => {
  fc.assert(fc.property(fc.string({ minLength: 1 }), expectToStayText));
});

test("users' text has blocks of its own, so that its direction affects nothing else", () => {
  const page = pageOf([video({ moments: [moment({ words: 'USER', answer: 'USER' })], name: 'USER' })], {
    query: 'USER',
  });
  expect(captured(page, /<(\w+)[^>]* dir="auto">USER<\/\1>/g)).toEqual(['h1', 'h3', 'blockquote', 'p']);
});

test('a URL cannot leave its attribute', () => {
  const url = '" onerror="alert(1)';
  const page = pageOf([video({ strip: [url], moments: [moment({ thumbnail: url, clip: url })] })]);
  expect(page).not.toContain('onerror="');
});

test('the policy allows no request, and only the script of the page', () => {
  const page = pageOf([video({ strip: [JPEG], moments: [moment({ thumbnail: JPEG, clip: CLIP })] })]);
  const [policy] = captured(page, /http-equiv="Content-Security-Policy" content="([^"]*)"/g);
  const [script] = captured(page, /<script>(.*)<\/script>/gs);
  const hash = createHash('sha256').update(script).digest('base64');
  expect(policy).toContain("default-src 'none'");
  expect(policy).toContain(`script-src 'sha256-${hash}';`);
  expect(captured(page, / (?:src|href|poster)="([^"]*)"/g)).toEqual(['data:,', JPEG, '#moment-1', JPEG, CLIP]);
});

test('a mark lies over its moment, and offers to play only a clip', () => {
  const page = pageOf([video({ moments: [moment({ clip: CLIP }), moment({ start: 25, end: 45 })] })]);
  expect(captured(page, /<a [^>]*style="([^"]*)"/g)).toEqual([
    '--middle:25%;--length:10%;--lane:1',
    '--middle:35%;--length:20%;--lane:2',
  ]);
  expect(captured(page, /<a [^>]*aria-label="([^"]*)"/g)).toEqual([
    'Play moment 1, 0:00:20 – 0:00:30',
    'Moment 2, 0:00:25 – 0:00:45',
  ]);
});

test("a folder's cards are ranked over all videos, and name their files", () => {
  const page = pageOf([
    video({ moments: [moment(), moment({ score: 0.7 })] }),
    video({ name: 'b.mp4', moments: [moment({ score: 0.8 })] }),
    video({ name: 'c.mp4', moments: [] }),
  ]);
  expect(textsOf(page, 'rank')).toEqual(['1', '2', '3']);
  expect(textsOf(page, 'name note')).toEqual(['a.mp4', 'b.mp4', 'a.mp4']);
  expect(textsOf(page, 'summary')).toEqual(['3 moments in 2 files, with a score of 0.35 or more']);
});

test('a transcript has words and no pictures', () => {
  const page = pageOf([video({ moments: [moment({ words: 'Knead it.' })] })]);
  expect(textsOf(page, 'words')).toEqual(['Knead it.']);
  expect(page).not.toMatch(/<(img|video|button)|undefined|NaN/);
});

test('the pool is shown whole, with the ID of each cited unit', () => {
  const pool = Array.from({ length: 300 }, (_, id) => ({ start: id / 4, end: id / 4 + 1, score: 0.5 }));
  const moments = [0, 217, 217].map((id) => moment({ citation: { ...pool[id], id, probability: 1 } }));
  const page = pageOf([video({ pool, moments })]);
  expect(textsOf(page, 'bar unit')).toHaveLength(300);
  expect(textsOf(page, 'bar unit cited')).toEqual(['0', '217']);
  expect(captured(page, /Cites <b>unit (\d+)/g)).toEqual(['0', '217', '217']);
});

test.each([[[]], [[video({ moments: [] })]]])('nowhere is an answer, with the threshold and a hint', (videos) => {
  expect(pageOf(videos)).toMatch(/Nowhere.*0\.35.*--min-score 0/);
  expect(pageOf(videos, { minScore: 0 })).toContain('Nowhere');
  expect(pageOf(videos, { minScore: 0 })).not.toContain('--min-score');
});

test('a score lies at the middle of its step', () => {
  expect(pointsOf(pageOf([video({ saliency: { step: 50, scores: [0.25, 1] } })]))).toEqual([
    [0, 75],
    [250, 75],
    [750, 0],
    [1000, 0],
  ]);
});

test('a long curve is thinned, and keeps peaks of one step in their places', () => {
  const scores = Array(100_000).fill(0.1);
  Object.assign(scores, { 0: 0.7, 61803: 1, 99999: 0.8 });
  const points = pointsOf(pageOf([video({ saliency: { step: 0.001, scores } })]));
  expect(points.length).toBeLessThan(500);
  expect(points.slice(1, -1).filter(([, y]) => y < 90)).toEqual([
    [0, 30],
    [618, 0],
    [1000, 20],
  ]);
});

test.each([[[]], [[Number.NaN]], [[-1, 2, Number.NaN]]])('the scores %j draw nothing off the plot', (scores) => {
  const page = pageOf([video({ saliency: { step: 40, scores } })]);
  for (const points of captured(page, /points="([^"]*)"/g)) expect(points).toMatch(/^[\d., ]+$/);
  expect(page).not.toMatch(/undefined|NaN/);
});

test.each([
  [0, '0:00:00'],
  [59.6, '0:01:00'],
  [3599.5, '1:00:00'],
  [90_061, '25:01:01'],
])('%s s is written %s', (seconds, written) => expect(clock(seconds)).toBe(written));

test.each([
  [0.4, [0]],
  [31, [0, 5, 10, 15, 20, 25, 30]],
  [7200, [0, 900, 1800, 2700, 3600, 4500, 5400, 6300]],
  [36_000, [0, 7200, 14_400, 21_600, 28_800]],
])('an axis of %s s has round ticks', (duration, expected) => expect(ticks(duration)).toEqual(expected));

test('spans share a lane unless they overlap as drawn', () => {
  const spans = [
    { start: 0.1, end: 0.7 },
    { start: 0.7, end: 1.3 },
    { start: 8, end: 9 },
    { start: 50, end: 60 },
  ];
  expect(lanesOf(spans, 100)).toEqual([1, 1, 1, 1]);
  expect(lanesOf(spans, 100, 0.1)).toEqual([1, 2, 3, 1]);
});

test('when nothing reaches the threshold, the closest moment is shown as such', () => {
  const page = pageOf([video({ moments: [moment({ score: 0.2, closest: true, clip: CLIP })] })], { minScore: 0.6234 });
  expect(captured(page, /<h2>([^<]*)/g)).toEqual(['Nowhere', 'Timeline', 'Closest moment']);
  expect(page).toContain('No moment scores 0.623 or more. The closest one is below');
  expect(page).toContain('Below the threshold');
  expect(textsOf(page, 'rank')).toEqual(['Closest']);
  expect(textsOf(page, 'summary')).toEqual([]);
  expect(captured(page, /aria-label="([^"]*)"/g)).toEqual(Array(2).fill('Play the closest moment, 0:00:20 – 0:00:30'));
});

test('scores with no calibration are said to rank only, and have no threshold', () => {
  const page = pageOf([video()], { calibrated: false });
  expect(textsOf(page, 'summary')).toEqual(['1 moment']);
  expect(textsOf(page, 'caveat')).toEqual([expect.stringContaining('its scores only rank')]);
  expect(pageOf([video()])).not.toContain('only rank');
});

test.each([[[]], [[moment()]]])('notes are shown as text, whatever was found (%#)', (moments) => {
  const notes = ['Its speech was not searched.', '<b>a.mp4</b>'];
  expect(textsOf(pageOf([video({ moments })], { notes }), 'caveat')).toEqual(notes);
});

test.each([
  [0.6254303595193824, 0.9, '0.625', '0.90'],
  [0.5, 0.2, '0.5', '0.20'],
  [0.001, 0.0004, '0.001', '0.00'],
  [0.6234, 0.6241, '0.623', '0.624'],
  [0.6254303595193824, 0.6251, '0.6254', '0.6251'],
  [0.5, 0.4999, '0.5', '0.4999'],
])(
  'a threshold of %s and a score of %s read %s and %s, on the page and in the terminal',
  (minScore, score, ...shown) => {
    const found = moment({ score, closest: score < minScore });
    const page = pageOf([video({ moments: [found] })], { minScore });
    expect([...captured(page, /([\d.]+) or more/g), ...textsOf(page, 'score')]).toEqual(shown);
    const searched = [{ duration: 100, moments: [found], cues: [], notes: [], calibrated: true }];
    const text = outcomeText(outcomeOf(searched, { top: 5, minScore }));
    expect(text.match(/(?<= )0\.\d+/g)).toEqual(found.closest ? shown : shown.slice(1));
  },
);

test('a clip that stops before its moment does says so', () => {
  const lasting = (seconds) =>
    pageOf([video({ moments: [moment({ end: 20 + seconds, clip: CLIP, clipSeconds: 30 })] })]);
  expect(textsOf(lasting(75), 'cut')).toEqual(['The clip plays only the first 30 s.']);
  expect(lasting(75)).toContain('aria-label="Play moment 1, 0:00:20 – 0:01:35, first 30 s only"');
  for (const seconds of [10, 30, 30.01]) expect(lasting(seconds)).not.toContain('first 30');
});

test('a list that is as long as was asked for says that there may be more', () => {
  expect(pageOf([video()], { top: 1 })).toContain('<code>--top</code> may show more');
  expect(pageOf([video()], { top: 2 })).not.toContain('--top');
});

test.each([[[]], [[video()]]])(
  'a folder says what was searched and what was not, whatever was found (%#)',
  (videos) => {
    const searched = [
      { name: 'a.mp4', duration: 100, best: 0.9 },
      { name: '<b>.srt', duration: 3600 },
    ];
    const page = pageOf(videos, { folder: { name: '<talks>', searched, skipped: ['<c>.mp4: it is no video.'] } });
    expect(page).toContain('Searched 2 files in <bdi>&lt;talks&gt;</bdi>, 1:01:40 in all.');
    expect(page).toContain('1 file could not be searched');
    expect(captured(page, /<td[^>]*>([^<]*)/g)).toEqual([
      'a.mp4',
      '0:01:40',
      '0.90',
      '&lt;b&gt;.srt',
      '1:00:00',
      'none',
    ]);
    expect(page).toContain('Not searched: <bdi>&lt;c&gt;.mp4: it is no video.');
    expect(textsOf(page, 'name note')).toEqual(videos.map(({ name }) => name));
  },
);

test.each(['talks', './talks/', join('..', 'me', 'talks'), resolve('talks')])(
  'no path to the folder %s is shown',
  (folder) => {
    const [file, inner] = [join(folder, 'talks', 'a.mp4'), join('talks', 'a.mp4')];
    expect(describeFolder(folder, [{ file, duration: 1, moments: [] }], [`${file}: no file:${resolve(file)}`])).toEqual(
      {
        name: 'talks',
        searched: [{ name: 'talks/a.mp4', duration: 1 }],
        skipped: [`${inner}: no file:${inner}`],
      },
    );
  },
);

const traced = (trace) => pageOf([video({ traces: [{ name: 'a.b', step: 25, ...trace }] })]);

test('a trace of one row is a curve over its own range, which is stated', () => {
  const page = traced({ rows: [Float32Array.of(-3, 1, 5, -1)] });
  expect(pointsOf(page).slice(1, -1)).toEqual([
    [125, 100],
    [375, 50],
    [625, 0],
    [875, 75],
  ]);
  expect(page).toContain('From -3 to 5.');
  expect(traced({ rows: [[2, 2]] })).toContain('Always 2.');
});

test("a map's cells lie over their steps, each row on its own scale", () => {
  const rows = [
    [0, 8, 8],
    [0.1, 0.05, Number.NaN],
  ];
  const page = traced({ rows, labels: ['<cat>'] });
  expect(page).toContain('viewBox="0 0 4 2"');
  expect(captured(page, /<path (.*?)\/>/g)).toEqual(['opacity="0.5" d="M1 1.5h1"', 'opacity="1" d="M1 0.5h2M0 1.5h1"']);
  expect(captured(page, /<li><span[^>]*>([^<]*)/g)).toEqual(['&lt;cat&gt;', '1']);
  expect(page).toContain('missing or not finite: 1.');
});

test('a large map is thinned, keeps a peak of one cell in its place, and says so', () => {
  const rows = Array.from({ length: 128 }, () => new Float32Array(4000));
  rows[101][2471] = 1;
  const page = traced({ rows, step: 0.025 });
  expect(page).toContain('viewBox="0 0 400 64"');
  expect(captured(page, / d="([^"]*)"/g)).toEqual(['M247 50.5h1']);
  expect(page).toContain('highest of 2 rows');
});

test("a trace's name and note stay text, and a misshapen one is refused", () => {
  const saying = (said) => [[[1]], [[1], [2]]].map((rows) => tagsOf(traced({ name: said, note: said, rows })));
  expect(saying('"><script>')).toEqual(saying('plain'));
  for (const wrong of [{ rows: [] }, { rows: [[1], [1, 2]] }, { rows: [[1]], step: 0 }])
    expect(() => traced(wrong)).toThrow('the trace "a.b" needs');
});
