import { ok } from 'node:assert';
import { decodeText, isVtgError, parseAnnotations, parseDurations, parsePredictions, type Span } from '@vtg/metrics';
import type { Target } from './fuzzer.js';
import { seedFiles } from './seed-files.js';

const areFinite = (spans: readonly Span[] = []): boolean =>
  spans.every(({ start, end }) => Number.isFinite(start) && Number.isFinite(end));
const isLength = (seconds: number): boolean => seconds > 0 && Number.isFinite(seconds);

function readAnnotations(text: string, ignoreQueries: boolean): string {
  const { format, annotations } = parseAnnotations(text, { ignoreQueries });
  for (const { video, query, spans, duration = 1 } of annotations) {
    ok(typeof video === 'string' && typeof query === 'string', 'a video or a query is not text');
    ok(areFinite(spans) && spans.every(({ start, end }) => start >= 0 && end >= 0), 'a span is no pair of times');
    ok(isLength(duration), 'a duration is no length');
  }
  return format;
}

const READERS: ((text: string) => string)[] = [
  (text) => readAnnotations(text, false),
  (text) => readAnnotations(text, true),
  (text) => {
    ok(
      parsePredictions(text).every(({ moments, pool }) => areFinite(moments) && areFinite(pool)),
      'a time is not finite',
    );
    return 'predictions';
  },
  (text) => {
    ok([...parseDurations(text).values()].every(isLength), 'a duration is no length');
    return 'durations';
  },
];

const rated = {
  relevant_clip_ids: [1, 2],
  saliency_scores: [
    [4, 2],
    [1, 3],
  ],
};
const sentences = {
  sentences: ['a man sits.', 'he eats.'],
  timestamps: [
    [1, 9.5],
    [12, 20],
  ],
};
const lines = (...records: object[]): string => records.map((record) => `${JSON.stringify(record)}\n`).join('');

/** Files of annotations in every format, of predictions and of durations. Each input goes to all three readers. */
export const annotations: Target = {
  seeds: () => [
    ...seedFiles('packages/metrics/test/fixtures', /\.(csv|jsonl|txt)$/),
    lines(
      { qid: 1, vid: 'a_60.0_210.0', query: 'a man sits', duration: 150, relevant_windows: [[2, 6]], ...rated },
      { qid: 'b2', vid: 7, group: 'g', query: 'no dog', answer: 'none', relevant_windows: [] },
    ),
    'A1 0.0 6.9##a person sits.\nA1 8 12.5##a person eats.\nB2 1 2##the door opens.\n',
    JSON.stringify({ v_1: { duration: 30.5, ...sentences }, v_2: { video_duration: 21, ...sentences } }, null, 1),
    JSON.stringify({ 's1.avi': { fps: 2.5, num_frames: 100, ...sentences } }),
    JSON.stringify([
      {
        annotation_id: 1,
        video: 'a',
        description: 'a cat',
        num_segments: 6,
        times: [
          [0, 1],
          [0, 1],
          [2, 2],
        ],
      },
    ]),
    'My labels\n\nqid;Video;Query;Start (s);End (s);Duration\n1;a;"sits; eats";1,5;0:07,25;30\n1;a;"sits; eats";9;12;30\n2;b;opens;;;\n',
    'a.mp4, "a man, a dog", 1:02.5, 70\nb.mp4, a cat, 3, 4\n',
    lines(
      {
        qid: 1,
        vid: 'a',
        pred_relevant_windows: [
          [2, 6, 0.9],
          [8, 9, 0.1],
        ],
        pred_saliency_scores: [0.1, -2],
      },
      {
        qid: 2,
        answer: 'from 3 to 9 s',
        pred_confidence: 0.5,
        pred_pool: [[1, 2]],
        pred_cited: 0,
        pred_center_scores: [1],
      },
    ),
    '{"a": 30.5, "b": {"duration": "12"}}',
    'id\tlength\na\t30.5\nb\t1:02\n',
  ],
  pieces: [
    ...'qid vid video query start end duration start_ms end_ms id group answer filename caption ## "" \\" NaN'.split(
      ' ',
    ),
    ...'relevant_windows sentences timestamps fps num_frames times description pred_relevant_windows'.split(' '),
    ...[', "', ',"', '",', '"x', '|', '},\n{', '"fps":1e-320,', '"duration":null,', '"a1":1,', 'a1,q,1,2\n', '1,1,'],
  ],
  parse(input) {
    const text = decodeText(input);
    const refusals: unknown[] = [];
    const kinds = READERS.flatMap((read) => {
      try {
        return read(text);
      } catch (error) {
        if (!isVtgError(error)) throw error;
        refusals.push(error);
        return [];
      }
    });
    if (kinds.length === 0) throw refusals[text.includes('pred_') ? 2 : 0];
    return kinds.join();
  },
};
