import fc from 'fast-check';
import Papa from 'papaparse';
import { describe, expect, it } from 'vitest';
import { type ParseAnnotationsOptions, parseAnnotations, parseDurations, repairAnnotations } from '../../src/index.js';
import { anySpan, asked, at, some } from '../arbitraries.js';
import { cells } from '../oracles.js';

const read = (text: string, options?: ParseAnnotationsOptions) => parseAnnotations(text, { source: 'f', ...options });
const rowsOf = (text: string) =>
  read(text).annotations.map(({ video, query, spans }) => ({ video, query, start: spans[0].start, end: spans[0].end }));
const line = (fields: object) =>
  JSON.stringify({ qid: 1, vid: 'a', query: 'q', relevant_windows: [[1, 2]], ...fields });

describe('round trips', () => {
  const query = fc
    .string({ unit: fc.constantFrom(...'aé猫 ,;|"\'#{[\\'), maxLength: 12 })
    .map((middle) => `x${middle}.`);
  const row = fc.record({
    video: fc.constantFrom('A1', 'b_2.mp4', '__proto__'),
    query,
    start: fc.nat(5),
    end: fc.nat(5),
  });
  type Row = { video: string; query: string; start: number; end: number };
  const byVideo = (rows: Row[], entry: (own: Row[]) => object) =>
    JSON.stringify(
      Object.fromEntries(rows.map(({ video }) => [video, entry(rows.filter((one) => one.video === video))])),
      null,
      1,
    );
  const captions = (own: Row[], rate: number) => ({
    sentences: own.map((one) => one.query),
    timestamps: own.map(({ start, end }) => [start * rate, end * rate]),
  });
  const qvhighlights = (rows: Row[]) =>
    rows.map(({ video, query, start, end }, qid) => line({ qid, vid: video, query, relevant_windows: [[start, end]] }));

  const writers: [string, string, (rows: Row[]) => string][] = [
    ['JSON Lines', 'qvhighlights', (rows) => qvhighlights(rows).join('\n')],
    ['a JSON array', 'qvhighlights', (rows) => `[${qvhighlights(rows).join(',\n')}]`],
    [
      'Charades-STA',
      'charades-sta',
      (rows) => rows.map((r) => `${r.video} ${r.start} ${r.end}##${r.query}`).join('\n'),
    ],
    ['ActivityNet', 'activitynet', (rows) => byVideo(rows, (own) => ({ duration: 9, ...captions(own, 1) }))],
    ['Charades-CD', 'activitynet', (rows) => byVideo(rows, (own) => ({ video_duration: 9, ...captions(own, 1) }))],
    ['TACoS', 'tacos', (rows) => byVideo(rows, (own) => ({ fps: 32, num_frames: 999, ...captions(own, 32) }))],
    ...[',', ';', '\t'].map((delimiter): (typeof writers)[0] => [
      `a table with ${JSON.stringify(delimiter)}`,
      'csv',
      (rows) => Papa.unparse(rows, { delimiter, newline: '\n', columns: ['video', 'query', 'start', 'end'] }),
    ]),
  ];
  const savings: ((text: string) => string)[] = [
    (text) => text,
    (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}\r\n`,
    (text) => `\n${text.replaceAll('\n', '\n\n')}\n \n`,
  ];

  it.each(writers)('reads back %s, however it is saved', (_, format, write) => {
    const grouped = some(row).map((rows) => rows.toSorted((a, b) => a.video.localeCompare(b.video)));
    fc.assert(
      fc.property(grouped, fc.constantFrom(...savings), (rows, save) => {
        expect(rowsOf(save(write(rows)))).toEqual(rows);
        expect(read(save(write(rows))).format).toBe(format);
      }),
    );
  });

  it('reads back DiDeMo', () => {
    fc.assert(
      fc.property(some(row), (rows) => {
        const records = rows.map(({ video, query, start, end }) => ({
          video,
          description: query,
          times: [[start, end]],
        }));
        expect(rowsOf(JSON.stringify(records))).toEqual(
          rows.map((r) => ({ ...r, start: 5 * r.start, end: 5 * r.end + 5 })),
        );
      }),
    );
  });

  it('reads back durations', () => {
    const entries = fc.uniqueArray(
      fc.tuple(
        fc.stringMatching(/^v\w{1,4}x$/),
        fc.integer({ min: 1, max: 999 }).map((n) => n / 4),
      ),
      {
        selector: ([video]) => video,
        minLength: 1,
      },
    );
    fc.assert(
      fc.property(entries, (all) => {
        for (const text of [
          JSON.stringify(Object.fromEntries(all)),
          JSON.stringify(Object.fromEntries(all.map(([video, duration]) => [video, { duration }]))),
          all.map(([vid, duration]) => JSON.stringify({ vid, duration })).join('\n'),
          ['id,length', ...all].join('\n'),
          all.join('\n'),
        ]) {
          expect(parseDurations(text)).toEqual(new Map(all));
        }
      }),
    );
  });
});

describe('parseAnnotations', () => {
  it('numbers the queries of each video where there are no IDs, and fills in durations', () => {
    const durations = new Map([
      ['A', 30],
      ['B', 40],
    ]);
    const { annotations } = read('A 0 1##x\nB\u00a00\t1##y\nA 2 3##z', { durations });
    expect(annotations.map(({ id, duration }) => `${id} ${duration}`)).toEqual(['A#0 30', 'B#0 40', 'A#1 30']);
    expect(read(line({ vid: 'A', duration: 7 }), { durations }).annotations[0].duration).toBe(7);
    expect(() => read('C 0 1##x', { durations })).toThrow('f, line 1: video "C" is not among the durations');
  });

  it('tells a query with no labels from an absent one', () => {
    const text = [line({ relevant_windows: undefined }), line({ qid: 2, relevant_windows: [] })].join('\n');
    expect(read(text).annotations.map(({ spans, absent }) => [spans, absent])).toEqual([
      [[], undefined],
      [[], true],
    ]);
    expect(read('video,query\na,door').annotations).toMatchObject([{ id: 'a#0', query: 'door', spans: [] }]);
  });

  it('reads numbers saved as strings, and keeps the type of an ID', () => {
    const fields = {
      qid: '07',
      duration: '8',
      relevant_windows: [['1.5', '2']],
      relevant_clip_ids: ['3'],
      saliency_scores: [['4', 1]],
    };
    expect(read(line(fields)).annotations).toMatchObject([
      { id: '07', duration: 8, spans: [at(1.5, 2)], highlights: [{ clip: 3, ratings: [4, 1] }] },
    ]);
  });

  it('converts and counts frame numbers', () => {
    const file = read('{"a": {"sentences": ["x"], "timestamps": [[25, 75]], "fps": 25, "num_frames": 500}}');
    expect(file).toMatchObject({ fromFrames: 1, annotations: [{ duration: 20, spans: [at(1, 3)] }] });
  });

  it('takes the span with the most votes, or all of them', () => {
    const text = '[{"video": "a", "description": "x", "num_segments": 6, "times": [[0, 0], [1, 2], [1, 2], [4, 4]]}]';
    expect(read(text)).toMatchObject({ disputed: 1, annotations: [{ duration: 30, spans: [at(5, 15)] }] });
    expect(read(text, { annotators: 'all' }).annotations[0].spans).toEqual([at(0, 5), at(5, 15), at(20, 25)]);
  });

  it.each([
    'a,door,1.5,62',
    'My labels\n\nVideo ID;Sentence;Start (s);End (s)\n;;;\na;door;1,5;62',
    'END\tnotes\tquery\tvideo\tstart\n1:02\tok\tdoor\ta\t00:00:01.5',
    'video, query, start, end\na, "door", 1.5, 62',
  ])('reads the table %j', (text) => {
    expect(rowsOf(text)).toEqual([{ video: 'a', query: 'door', start: 1.5, end: 62 }]);
  });

  it('joins the rows of one query in a table', () => {
    expect(read('qid,video,query,start,end\n5,a,x,1,2\n5,a,x,4,6').annotations).toMatchObject([
      { id: 5, spans: [at(1, 2), at(4, 6)] },
    ]);
  });

  it.each([
    [' \n', 'f: the file is empty'],
    ['[]', 'f: the list is empty'],
    ['video,query,start,end', 'f: the file has no queries'],
    ['hello', 'f, line 1: expected JSON, JSON Lines'],
    [`${line({})}\n${line({ qid: 2 }).slice(0, -4)}`, 'f, line 2: the JSON is cut off'],
    [`${line({})}\n${line({ qid: '1' })}`, 'f, line 2: duplicate qid "1", first used at f, line 1'],
    [`${line({})}\n${line({ qid: null })}`, 'f, line 2: qid is missing'],
    [line({}).replace('[1,', '[NaN,'), 'f, line 1: relevant_windows[0][0] must be a finite number, but is "NaN"'],
    [line({}).replace('2]', '1e999]'), 'relevant_windows[0][1] must be a finite number, but is Infinity'],
    [line({ relevant_windows: [[-1, 2]] }), 'relevant_windows[0][0] must be 0 or more, but is -1'],
    [line({ relevant_windows: [['', 2]] }), 'must be a finite number, but is ""'],
    [line({ duration: 0 }), 'duration must be above 0'],
    [line({ relevant_clip_ids: [1.5], saliency_scores: [[1]] }), 'relevant_clip_ids[0] must be a whole number'],
    [line({ relevant_clip_ids: [1, 2], saliency_scores: [[1]] }), '2 relevant_clip_ids, but 1 saliency_scores'],
    [line({ relevant_clip_ids: [1], saliency_scores: [[]] }), 'one rating for each annotator'],
    ['A 0 1##x\nA 2 3', 'f, line 2: expected "VIDEO START END##QUERY"'],
    ['[{"description": "x", "video": "a"}]', 'f, record 1: times is missing'],
    ['A 0 inf##x', 'f, line 1: end must be a finite number'],
    ['{"a": {"sentences": ["x"], "timestamps": []}}', 'f, video "a": 1 sentences, but 0 timestamps'],
    ['{"a": {"sentences": []}, "a": {"sentences": []}}', 'video "a" is listed twice'],
    ['{"a": 30.5}', 'Is it a file of durations?'],
    ['video,query,start,end\na,x,1', 'f, line 2: expected 4 cells, but found 3. Is the row cut off?'],
    ['video,query,start,end\na,x, y,1,2', 'Put quotes around text that holds the separator'],
    ['video;query;start;end\na;x;1,200;1300', 'f, line 2: start "1,200" is ambiguous'],
    ['video,query,start,end\na,x,1,', 'f, line 2: end is missing'],
  ])('refuses %j', (text, message) => {
    expect(() => read(text)).toThrow(message);
  });

  it('refuses two lengths for one video', () => {
    expect(() => parseDurations('a,3\na,4')).toThrow('durations, line 2: video "a" lasts 4 s here, but 3 s above');
  });
});

describe('repairAnnotations', () => {
  it('keeps just the seconds inside the video, and accounts for every span that it drops', () => {
    fc.assert(
      fc.property(fc.array(anySpan), (spans) => {
        const { annotations, faults } = repairAnnotations([asked(1, spans, { duration: 10 })]);
        expect(cells(...annotations[0].spans)).toEqual(new Set([...cells(...spans)].filter((cell) => cell < 10)));
        expect(annotations[0].spans.length + faults.reversed + faults.empty + faults.outside).toBe(spans.length);
        expect(faults.clipped).toBe(spans.filter(({ start, end }) => start < 10 && end > 10).length);
        expect(repairAnnotations(annotations).annotations).toEqual(annotations);
      }),
    );
  });
});

it.each([
  '{"vid": "a", "relevant_windows": [[1, 2]]}',
  '{"vid": "a", "query": "x", "relevant_windows": [[1, 2]]}',
  '{"a": {"duration": 9, "timestamps": [[1, 2]]}}',
  'a 1 2##',
  'Events\r\nVideo;Start;End;Label\r\n\r\na;1;2;walking\r\n',
  'video,query,start,end\na,,1,2',
  'a,1,2',
  'a,walking,1,2',
])('with ignoreQueries, %j gives its span', (text) => {
  const { annotations } = parseAnnotations(text, { ignoreQueries: true });
  expect(annotations).toMatchObject([{ video: 'a', query: '', spans: [{ start: 1, end: 2 }] }]);
});

it.each([
  ['{"vid": "a", "query": "x", "answer": " Twice. "}', 'Twice.'],
  ['{"vid": "a", "query": "x", "answer": 2}', undefined],
  ['video,query,Answer\na,x,Twice.', 'Twice.'],
])('%j has the answer %j', (text, answer) => expect(parseAnnotations(text).annotations[0].answer).toBe(answer));

it('takes no Charades line for a row of a table, whatever its commas', () => {
  const queries = rowsOf('A 0 1##person counts one, two, three, 4\nB 0 1##x').map(({ query }) => query);
  expect(queries).toEqual(['person counts one, two, three, 4', 'x']);
});
