import { defaultMinScore, fitCalibration, Rng, similarityGrounder } from '@vtg/core';
import { describe, expect, test, vi } from 'vitest';
import { GENERIC_SCENES } from '../src/search/generic-scenes.js';
import { fitLogistic } from '../src/search/logistic.js';

const TOPICS = 13;

/** A vector whose cosine with topic `k`'s query is `cosines[k]`. The last value makes up the length. */
function row(cosines) {
  const values = Array.from({ length: TOPICS }, (_, topic) => cosines[topic] ?? 0);
  return [...values, Math.sqrt(1 - values.reduce((sum, value) => sum + value ** 2, 0))];
}
const EMPTY = new Array(TOPICS + 1).fill(0);

/** A query begins with its topic's number. Every common scene is about topic 0. */
const encoder = (id = 'topics') => ({
  id,
  dim: TOPICS + 1,
  encode: vi.fn(async (texts) =>
    texts.map((one) => ({ sentence: Float32Array.from(row({ [Number.parseInt(one, 10) || 0]: 1 })) })),
  ),
});
const text = encoder();

function video(...channels) {
  const steps = channels[0].length;
  const values = Float32Array.from(channels[0].flatMap((_, at) => channels.flatMap((rows) => rows[at])));
  return { values, steps, dim: values.length / steps, step: 2, duration: 2 * steps };
}

/** 60 steps with noise, whose cosine with topic 1 is `high` from 40 to 56 s, or at other steps, and `low` elsewhere. */
function planted(low, high, { from = 20, topic = 1 } = {}) {
  const noise = (at) => 0.05 * (high - low) * Math.sin(at * at);
  return Array.from({ length: 60 }, (_, at) =>
    row({ [topic]: (at >= from && at < from + 8 ? high : low) + noise(at) }),
  );
}
const PLANTED = { start: 40, end: 56 };

const find = async (channels, features, query = '1', limit = 1) =>
  (await (await similarityGrounder(channels).index(features)).find(query, { limit })).moments;

describe('with no calibration', () => {
  test.each([
    [0.72, 0.8],
    [0.05, 0.6],
    [-0.06, -0.01],
  ])('finds the moment among cosines from %d to %d, with a score near their angular similarity', async (low, high) => {
    const [best] = await find([{ text }], video(planted(low, high)));
    expect(best).toMatchObject(PLANTED);
    expect(best.score).toBeCloseTo(1 - Math.acos(high) / Math.PI, 1);
  });

  test('steps with no words do not widen a moment, however high the other cosines are', async () => {
    const rows = planted(0.72, 0.8).map((one, at) => (at < 10 || at >= 36 ? EMPTY : one));
    expect((await find([{ text }], video(rows)))[0]).toMatchObject(PLANTED);
    expect((await find([{ text, midpoint: 0.77, slope: 90 }], video(rows)))[0]).toMatchObject(PLANTED);
  });

  test('a lone cue is found, and a video with none scores no more than an unrelated one', async () => {
    const silence = new Array(30).fill(EMPTY);
    const rows = silence.map((one, at) => (at === 7 || at === 8 ? row({ 1: 0.8 }) : one));
    expect((await find([{ text }], video(rows)))[0]).toMatchObject({ start: 14, end: 18 });
    expect((await find([{ text }], video(silence)))[0].score).toBeLessThanOrEqual(0.5);
  });

  test('a video that is about the query all along outranks one where a poor match stands out', async () => {
    const [[about], [poor]] = [
      await find([{ text }], video(planted(0.84, 0.85))),
      await find([{ text }], video(planted(0.7, 0.78))),
    ];
    expect(about.score).toBeGreaterThan(poor.score);
  });

  test.each([
    ['calibrated', planted(0, 0.12), planted(0.75, 0.76).map((_, at) => row({ 1: 0.75 + 0.02 * Math.sin(at * at) }))],
    ['uncalibrated', planted(0, 0.001, { from: 45 }), planted(0.72, 0.85)],
  ])('beside a calibrated channel, a match in the %s one wins, and its score only ranks', async (_, frames, words) => {
    const [best] = await find([{ text, midpoint: 0.06, slope: 117 }, { text }], video(frames, words));
    expect(best).toMatchObject(PLANTED);
    expect(best.score).toBeLessThan(0.8);
  });
});

test.each([
  ['no calibration', {}],
  ['calibrations', { midpoint: 0.3, slope: 47 }],
])('with %s, a channel that does not match has no say in a long moment of the other', async (_, calibration) => {
  const frames = Array.from({ length: 30 }, (_, at) => row({ 1: at >= 10 && at < 20 ? 0.4 : 0.05 }));
  // Its cosines barely vary, and its content changes within the moment.
  const words = frames.map((_, at) => row({ 1: 0.1 + 0.02 * Math.sin(at * at), [at < 16 ? 2 : 3]: 0.9 }));
  const channel = { text, ...calibration };
  expect((await find([channel, channel], video(frames, words)))[0]).toMatchObject({ start: 20, end: 40 });
});

test('with sceneChange, a scene of two steps scores as a long one does, and noise within a scene is still smoothed', async () => {
  const scene = (steps, cosines) => Array.from({ length: steps }, () => row(cosines));
  const scoreOf = async (middle, sceneChange) => {
    const rows = [...scene(9, { 1: -0.05, 2: 0.9 }), ...middle, ...scene(9, { 1: -0.05, 2: 0.9 })];
    return (await find([{ text, midpoint: 0.06, slope: 45, sceneChange }], video(rows)))[0].score;
  };
  const match = { 1: 0.1, 3: 0.9 };
  expect(await scoreOf(scene(2, match))).toBeLessThan(0.2);
  expect(await scoreOf(scene(2, match), 0.12)).toBeCloseTo(await scoreOf(scene(20, match), 0.12), 2);
  expect(await scoreOf(scene(1, { 1: 0.1, 2: 0.9 }), 0.12)).toBeLessThan(0.2);
});

describe('genericPenalty', () => {
  const calibration = { midpoint: 0.3, slope: 20, genericPenalty: { from: 0.25, weight: 0.4 } };

  test('raises the midpoint for a query like the common scenes, and not for another', async () => {
    const scoreOf = async (topic, given) =>
      (await find([{ text, ...given }], video(planted(0, 0.55, { topic })), `${topic}`))[0].score;
    expect(await scoreOf(0, calibration)).toBeCloseTo(await scoreOf(0, { midpoint: 0.6, slope: 20 }), 6);
    expect(await scoreOf(1, calibration)).toBe(await scoreOf(1, { midpoint: 0.3, slope: 20 }));
  });

  test('encodes the scenes once for all videos, and again after a failure', async () => {
    const own = encoder('counted');
    const works = own.encode.getMockImplementation();
    own.encode.mockImplementationOnce(works).mockRejectedValueOnce(new Error('no connection'));
    const search = () => find([{ text: { ...own }, ...calibration }], video(planted(0, 0.5)));
    await expect(search()).rejects.toThrow('no connection');
    await search();
    await search();
    expect(own.encode.mock.calls.filter(([texts]) => texts === GENERIC_SCENES)).toHaveLength(2);
  });
});

describe('defaultMinScore', () => {
  const calibration = { midpoint: 0.3, slope: 17 };

  test('is 0.5 up to 150 s, and its odds double with four times the length', () =>
    expect([10, 150, 600, 2400].map((seconds) => defaultMinScore(seconds, [calibration]))).toEqual(
      [0.5, 0.5, 2 / 3, 4 / 5].map((score) => expect.closeTo(score, 9)),
    ));

  test.each([[[undefined]], [[calibration, {}]]])('is 0 for %j', (calibrations) =>
    expect(defaultMinScore(600, calibrations)).toBe(0),
  );

  test.each([
    { midpoint: 0.3 },
    { midpoint: 0.3, slope: -1 },
    { ...calibration, sceneChange: 0 },
    { ...calibration, genericPenalty: { from: 0.2 } },
    0.3,
  ])('refuses %j, even after a missing one', (given) =>
    expect(() => defaultMinScore(600, [undefined, given])).toThrow(
      expect.objectContaining({ code: 'INVALID_ARGUMENT' }),
    ),
  );
});

describe('fitCalibration', () => {
  const videos = Array.from({ length: 12 }, (_, at) => at + 1);
  const labels = videos.map((topic) => ({ video: `${topic}`, query: `${topic}`, spans: [PLANTED] }));
  /** Video `k` shows topic `k`. */
  const features = { read: async (name) => video(planted(0.02, 0.1 + name / 500, { topic: Number(name) })) };

  test('gives plain data by which present queries are answered, and absent ones are not', async () => {
    const calibration = await fitCalibration(labels, { features, text });
    expect(JSON.parse(JSON.stringify(calibration))).toEqual({
      midpoint: expect.any(Number),
      slope: expect.any(Number),
    });
    const scoreOf = async (query) => (await find([{ text, ...calibration }], await features.read('3'), query))[0].score;
    // Twelve labels of each kind can support 13 / 14 and no more.
    expect(await scoreOf('3')).toBeCloseTo(13 / 14, 1);
    expect(await scoreOf('5')).toBeCloseTo(1 / 14, 1);
  });

  test('takes the absent queries that are given, and so needs only one video', async () => {
    const present = videos.map(() => ({ video: '3', query: '3', spans: [PLANTED] }));
    const absent = videos.map(() => ({ video: '3', query: '5', spans: [], absent: true }));
    expect((await fitCalibration([...present, ...absent], { features, text })).midpoint).toBeCloseTo(0.05, 1);
  });

  test("long videos' labels give a calibration whose own default threshold parts them", async () => {
    const long = { read: async (name) => ({ ...(await features.read(name)), step: 120, duration: 7200 }) };
    const calibration = await fitCalibration(
      labels.map((label) => ({ ...label, spans: [{ start: 2400, end: 3360 }] })),
      { features: long, text },
    );
    const short = await fitCalibration(labels, { features, text });
    const cosineAtThreshold = ({ midpoint, slope }, seconds) => {
      const score = defaultMinScore(seconds, [{ midpoint, slope }]);
      return midpoint + Math.log(score / (1 - score)) / slope;
    };
    expect(cosineAtThreshold(calibration, 7200)).toBeCloseTo(cosineAtThreshold(short, 120), 4);
  });

  test('fits a penalty when a generic query matches every video a little', async () => {
    const read = async (name) => {
      const rows = planted(0, 0.4, { topic: Number(name) });
      return video(name === '12' ? planted(0.5, 0.9, { topic: 0 }) : rows.map((one) => row({ ...one, 0: 0.5 })));
    };
    const generic = [...labels.slice(0, 11), ...videos.slice(0, 4).map(() => ({ ...labels[11], query: '0' }))];
    const { genericPenalty } = await fitCalibration(generic, { features: { read }, text, genericPenalty: true });
    expect(genericPenalty).toEqual({ from: 0, weight: 0.5 });
  });

  test.each([
    ['at least 10 queries with spans, but the labels have 9', labels.slice(0, 9)],
    ['at least 10 queries that a video does not show, but the labels give 0', videos.map(() => labels[0])],
    ['labels.csv, line 4 has no span', [...labels, { ...labels[0], spans: [], origin: 'labels.csv, line 4' }]],
    ['no span within the 120 s of 1', [...labels, { ...labels[0], spans: [{ start: 40_000, end: 56_000 }] }]],
    ['no better than other videos', labels.map((label, at) => ({ ...label, query: labels[(at + 6) % 12].query }))],
  ])('says "%s"', (message, given) =>
    expect(fitCalibration(given, { features, text })).rejects.toMatchObject({
      code: 'BAD_INPUT',
      message: expect.stringContaining(message),
    }),
  );

  test('stops when it is aborted', () =>
    expect(fitCalibration(labels, { features, text, signal: AbortSignal.abort(new Error('enough')) })).rejects.toThrow(
      'enough',
    ));

  test('its regression recovers the line between two normal classes', () => {
    // For means of 0.7 and 0.8 and a deviation of 0.05, the log-odds are 40 · (value − 0.75), whatever the classes' sizes.
    const rng = new Rng(0);
    const cases = Array.from({ length: 9000 }, (_, at) => ({
      value: (at % 3 ? 0.7 : 0.8) + 0.05 * rng.normal(),
      offset: 0,
      positive: at % 3 === 0,
    }));
    const { slope, intercept } = fitLogistic(cases);
    expect(slope / 40).toBeCloseTo(1, 1);
    expect(-intercept / slope).toBeCloseTo(0.75, 2);
  });
});
