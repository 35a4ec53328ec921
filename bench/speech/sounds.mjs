// Sound at 16 kHz for the speech benchmark: decoded, made up, and mixed.
import { execFileSync } from 'node:child_process';
import { Rng } from '@vtg/core';

export const RATE = 16_000;

/** One channel of a file, or of a source of ffmpeg's. */
export function decode(...input) {
  const output = ['-vn', '-ac', 1, '-ar', RATE, '-f', 'f32le', '-'];
  const bytes = execFileSync('ffmpeg', ['-v', 'error', ...input, ...output], { maxBuffer: Infinity });
  return new Float32Array(bytes.buffer.slice(bytes.byteOffset, bytes.byteOffset + bytes.length));
}

export const silence = (seconds) => new Float32Array(Math.round(seconds * RATE));
export const cut = (samples, from, to) => samples.subarray(Math.round(from * RATE), Math.round(to * RATE));
export const amplify = (samples, decibels) => samples.map((sample) => sample * 10 ** (decibels / 20));

export function concatenate(parts) {
  const all = new Float32Array(parts.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const part of parts) {
    all.set(part, at);
    at += part.length;
  }
  return all;
}

const decibelsOf = (samples) => 10 * Math.log10(samples.reduce((sum, x) => sum + x * x, 0) / samples.length);

/** Speech over a background that is `below` decibels quieter. */
export function mix(speech, background, below) {
  const under = background.subarray(0, speech.length);
  return amplify(under, decibelsOf(speech) - decibelsOf(under) - below).map((sample, at) => sample + speech[at]);
}

/** White, pink and brown noise, at levels from -60 to -10 dB, each for 40 s. */
export function noise(seconds, seed) {
  const rng = new Rng(seed);
  const piece = (_, at) => {
    const source = `anoisesrc=d=40:r=${RATE}:c=${['white', 'pink', 'brown'][at % 3]}:s=${rng.integer(0, 1e6)}`;
    return amplify(decode('-f', 'lavfi', '-i', source), rng.uniform(-60, -10));
  };
  return cut(concatenate(Array.from({ length: Math.ceil(seconds / 40) }, piece)), 0, seconds);
}

/** Steady tones, beeps, sweeps, chords and hum, each for 40 s. */
export function tones(seconds, seed) {
  const rng = new Rng(seed);
  const sine = (cycles) => Math.sin(2 * Math.PI * cycles);
  const kinds = [
    (hertz, t) => sine(hertz * t),
    (hertz, t) => (t % 1 < 0.3 ? sine(hertz * t) : 0),
    (hertz, t) => sine(hertz * (t % 4) * (1 + (t % 4) / 4)),
    (hertz, t) => (sine(hertz * t) + sine(1.25 * hertz * t) + sine(1.5 * hertz * t)) / 3,
    (_, t) => (sine(50 * t) + sine(100 * t) / 2 + sine(150 * t) / 3) / 2,
  ];
  const piece = (_, at) => {
    const [hertz, level] = [rng.uniform(150, 1500), rng.uniform(0.02, 0.5)];
    return silence(40).map((_, sample) => level * kinds[at % kinds.length](hertz, sample / RATE));
  };
  return cut(concatenate(Array.from({ length: Math.ceil(seconds / 40) }, piece)), 0, seconds);
}
