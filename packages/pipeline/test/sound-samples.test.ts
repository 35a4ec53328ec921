import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { resample } from '../src/video/sound/resample.js';
import { play } from '../src/video/sound/timeline.js';

const sine = (hertz, rate, length) =>
  Float32Array.from({ length }, (_, at) => Math.sin((2 * Math.PI * hertz * at) / rate));
async function joined(pieces) {
  const all = [];
  for await (const piece of pieces) all.push(...(piece.samples ?? piece));
  return all;
}
/** Cuts one channel into packets. */
async function* packetsOf(samples, rate, size = 1024) {
  for (let at = 0; at < samples.length; at += size)
    yield { time: at / rate, rate, channels: 1, samples: samples.slice(at, at + size) };
}
/** The largest difference, away from the ends. */
const worst = (a, b) => Math.max(...a.map((x, at) => Math.abs(x - (b?.[at] ?? 0))).slice(100, -100));

describe('resample', () => {
  test.each([8000, 11_025, 16_000, 44_100, 48_000, 47_999])(
    'keeps a tone at %d Hz to 60 dB, with no delay',
    async (rate) => {
      const output = await joined(resample(packetsOf(sine(3000, rate, rate), rate), 16_000));
      expect(output.length).toBe(16_000);
      expect(worst(output, sine(3000, 16_000, 16_000))).toBeLessThan(1e-3);
    },
  );

  test('takes 70 dB off a tone that would alias', async () => {
    const output = await joined(resample(packetsOf(sine(9000, 44_100, 4410), 44_100), 16_000));
    expect(worst(output)).toBeLessThan(10 ** (-70 / 20));
  });

  test('gives the same samples whatever the size of the packets', () => {
    const rates = fc.constantFrom(8000, 16_000, 44_100);
    const property = fc.asyncProperty(rates, fc.integer({ min: 1, max: 300 }), async (rate, size) => {
      const [cut, whole] = [size, 500].map((size) => resample(packetsOf(sine(440, rate, 500), rate, size), 16_000));
      expect(await joined(cut)).toEqual(await joined(whole));
    });
    return fc.assert(property, { numRuns: 30 });
  });
});

describe('play', () => {
  const heard = (packets, duration = 5) =>
    joined(
      play(
        packets.map(([time, ...samples]) => ({ time, samples, channels: 1 })),
        duration,
        { sampleRate: 2 },
      ),
    );

  test('fills gaps, drops what is before 0 or overlaps, and follows on after a time past the end', async () => {
    const packets = [
      [-0.5, 1, 0.5],
      [2, 0.25, 0.25, 0.25],
      [2.5, 1, 1, -0.5],
      [1e9, 0.75],
    ];
    expect(await heard(packets)).toEqual([0.5, 0, 0, 0, 0.25, 0.25, 0.25, -0.5, 0.75]);
  });

  test('keeps every sample within -1 and 1', async () => {
    expect(await heard([[0, 7, -7, Number.NaN]])).toEqual([1, -1, 0]);
  });

  test('gives an hour of silence a second at a time', async () => {
    const pieces = play([{ time: 3600, samples: [1], channels: 1 }], 3601, { sampleRate: 16_000 });
    expect((await pieces.next()).value).toEqual(new Float32Array(16_000));
  });
});
