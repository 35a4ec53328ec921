import { readFileSync, writeFileSync } from 'node:fs';
import { expect } from 'vitest';
import { ffmpeg } from './make-video.js';

export const RATE = 16_000;

/** An expression that sounds a tone of amplitude 0.5 from `start` to `end`, in seconds. */
export const beep = (hertz: number, start: number, end: number): string =>
  `0.5*sin(2*PI*${hertz}*t)*between(t,${start},${end})`;

/** The arguments that add an input with an expression for each channel. */
export const signal = (channels: string[], seconds: number, rate = 48_000, layout = ''): string[] => [
  ...['-f', 'lavfi', '-i'],
  `aevalsrc='${channels.join('|')}':s=${rate}:d=${seconds}${layout && `:c=${layout}`}`,
];

export const picture = (seconds: number): string[] => ['-f', 'lavfi', '-i', `color=s=32x32:r=5:d=${seconds}`];

/** Writes an MPEG transport stream of two seconds at 48 kHz in stereo, and then two at 22 kHz in mono. Each has a beep. */
export function makeChangingRate(path: string, codec: string): string {
  const tone = beep(440, 1, 1.5);
  const parts = [signal([tone, tone], 2), [...signal([tone], 2, 22_050), '-output_ts_offset', '2.05']].map((args) =>
    readFileSync(
      ffmpeg(path, [
        ...picture(2),
        ...args,
        '-c:v',
        'libx264',
        '-bf',
        '0',
        '-c:a',
        codec,
        '-avoid_negative_ts',
        'disabled',
      ]),
    ),
  );
  writeFileSync(path, Buffer.concat(parts));
  return path;
}

/** The start and the end of each stretch that is not silent, in seconds, all in one list. */
export function edgesOf(samples: ArrayLike<number>): number[] {
  const edges: number[] = [];
  for (let at = 0; at < samples.length; at++) {
    if (Math.abs(samples[at]) < 0.04) continue;
    if (at / RATE - (edges.at(-1) ?? -1) > 0.1) edges.push(at / RATE, 0);
    edges[edges.length - 1] = at / RATE;
  }
  return edges;
}

/** Matches times to within so many seconds. */
export const near = (times, seconds = 0.03) => times.map((time) => expect.closeTo(time, -Math.log10(2 * seconds)));

/** The amplitude of a frequency from `start` to `end`, in seconds. */
export function amplitudeOf(samples: ArrayLike<number>, hertz: number, start: number, end: number): number {
  let [real, imaginary] = [0, 0];
  for (let at = Math.round(start * RATE); at < end * RATE; at++) {
    real += samples[at] * Math.cos((2 * Math.PI * hertz * at) / RATE);
    imaginary += samples[at] * Math.sin((2 * Math.PI * hertz * at) / RATE);
  }
  return (2 * Math.hypot(real, imaginary)) / ((end - start) * RATE);
}

/** All that `media.sound` gives, with its warnings and its error. It uses nothing outside it, so a browser can run it. */
export async function listen(media, options = {}) {
  const [pieces, warnings] = [[], []];
  let error: { code: string; message: string } | undefined;
  try {
    const onWarning = (message) => warnings.push(message);
    for await (const piece of media.sound({ sampleRate: 16_000, onWarning, ...options })) pieces.push(piece);
  } catch ({ code, message }) {
    error = { code, message };
  }
  return { samples: new Float32Array(await new Blob(pieces).arrayBuffer()), warnings, error };
}
