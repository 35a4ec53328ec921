import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { decodeText, evaluate, parseAnnotations, parseDurations, parsePredictions } from '../../src/index.js';

const fixture = (name: string) => decodeText(readFileSync(new URL(`../fixtures/${name}`, import.meta.url)));
const read = (text: string) => parseAnnotations(text, { source: 'f' }).annotations;
const refusal = (text: string) =>
  expect.objectContaining({ code: 'BAD_INPUT', message: expect.stringContaining(text) });

describe('decodeText', () => {
  const text = 'café 猫 😀\n';
  const utf16 = () => Buffer.from(`\uFEFF${text}`, 'utf16le');

  it('honours a byte-order mark', () => {
    for (const bytes of [Buffer.from(text), Buffer.from(`\uFEFF${text}`), utf16(), utf16().swap16()]) {
      expect(decodeText(bytes)).toBe(text);
    }
  });

  it('refuses other encodings by line, but not a replacement character that the file holds', () => {
    expect(() => decodeText(Buffer.from('a\r\ncafé', 'latin1'), { source: 'f' })).toThrow(
      refusal('f, line 2: this is not UTF-8'),
    );
    expect(decodeText(Buffer.from('caf\uFFFD'))).toBe('caf\uFFFD');
  });
});

describe('headings', () => {
  it.each([
    ['ms-head.csv', 'k', 'a sits', 1.5, 7.25],
    ['file.csv', 'k.mp4', 'a sits', 1, 2],
    ['label.csv', 'k.mp4', 'a sits', 1, 2],
    ['utf16.txt', 'k', 'café', 1, 2],
  ])('%s is read', (name, video, query, start, end) => {
    expect(read(fixture(name))).toMatchObject([{ video, query, spans: [{ start, end }] }]);
  });

  it.each([
    'Video path,Label,Begin,Stop,Length (ms)\nk,q,1.5,7.25,30000',
    'file,video,label,query,from,start,to,end,duration,video_duration\nx,k,x,q,0,1.5,0,7.25,5.75,30',
    'video,query,From (s),To (s),duration\nk,q,1.5,7.25,30',
    'video,query,from_sec,to_ms,duration\nk,q,1.5,7250,30',
    'video,query,start_ms,start,End (milliseconds),duration\nk,q,1,1.5,0:07.25,30',
  ])('the best heading names each column: %s', (table) => {
    expect(read(table)).toMatchObject([{ video: 'k', query: 'q', spans: [{ start: 1.5, end: 7.25 }], duration: 30 }]);
  });

  it('serve durations too', () => {
    expect([...parseDurations('filename,duration_ms\nk,30500')]).toEqual([['k', 30.5]]);
    expect([...parseDurations('filename,id,duration\nk.mp4,k,30')]).toEqual([['k', 30]]);
  });

  it('in milliseconds take no thousands mark', () => {
    expect(() => read('video,query,start_ms,end_ms\nk,q,1.500,7.250')).toThrow(refusal('"1.500" is ambiguous'));
  });
});

it.each(['1,500.5', '1.500,5', '1\u00a0500,5'])('%s is a time with a thousands mark', (cell) => {
  expect(parseDurations(`video;duration\nk;${cell}`).get('k')).toBe(1500.5);
});

describe('annotations whose times cannot be right are refused', () => {
  it.each([
    [fixture('ms.csv'), "f, line 2: [1500, 7250] starts after its video's end at 30.5 s"],
    ['{"k": {"duration": 30, "sentences": ["a", "b"], "timestamps": [[0, 90], [60, 300]]}}', 'milliseconds or frames'],
    [fixture('segdur2.csv'), 'video "k" lasts 20 s here, but 10 s at f, line 2. A duration must be the whole video'],
    ['video,query,start,end,duration\na,q,2,12,10\nb,q,0,20,20', 'every duration in the file is end minus start'],
    ['{"k": {"fps": 1e-320, "num_frames": 9, "sentences": ["a"], "timestamps": [[1, 2]]}}', 'out of range'],
    [`[{"video": "k", "description": "q", "times": [${Array(101).fill('[0, 1]')}]}]`, 'more than 100 annotators'],
    [`{"vid": "k", "query": ${'['.repeat(20_000)}${']'.repeat(20_000)}}`, 'query must be text, but is [[[['],
  ])('%#', (text, message) => expect(() => read(text)).toThrow(refusal(message)));

  it('but not rounded lengths, whole-video spans or a stray span', () => {
    const head = 'video,query,start,end,duration\n';
    for (const rows of ['k,a,1,2,30\nk,b,1,2,30.4', 'a,q,0,10,10\nb,q,0,20,20', 'k,a,1,2,30\nk,b,40,50,30']) {
      expect(read(head + rows)).toHaveLength(2);
    }
  });
});

describe('predictions in another unit', () => {
  const truth = read(fixture('ann.jsonl'));
  const score = (records: object[], annotations = truth) =>
    evaluate(annotations, parsePredictions(JSON.stringify(records)), { resamples: 0 });

  it('are refused, with or without durations', () => {
    const predictions = parsePredictions(fixture('milliseconds.jsonl'));
    for (const annotations of [truth, truth.map((one) => ({ ...one, duration: undefined }))]) {
      expect(() => evaluate(annotations, predictions)).toThrow(refusal('Are the times in milliseconds or frames?'));
    }
    const fractions = Array.from({ length: 10 }, (_, i) => [i / 20, 0.9]);
    expect(() => score([{ qid: 1, pred_relevant_windows: fractions }])).toThrow(refusal('fractions'));
  });

  it("a stray window, or a language model's, is a malformed miss", () => {
    const right = { qid: 2, pred_relevant_windows: [[10.25, 20.5]] };
    for (const records of [[{ qid: 1, pred_relevant_windows: [[40, 50]] }, right], [{ qid: 1, answer: '40 to 50' }]]) {
      expect(score(records).flagged.malformed).toEqual([1]);
    }
  });
});
