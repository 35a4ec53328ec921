import { fourierTransform } from './fourier.js';

/** The samples a second that every Whisper takes. */
export const SAMPLE_RATE = 16_000;

/** The samples in a frame, and from one frame to the next. */
export const [FRAME, HOP] = [400, 160];

/** The frequencies of a frame's spectrum. */
const FREQUENCIES = FRAME / 2 + 1;

/** A bin has at least this power, and at most `DECADES` less than the window's strongest. */
const [LEAST_POWER, DECADES] = [1e-10, 8];

/** Slaney's scale is linear up to 1 kHz, which is 15 mel, and logarithmic above. */
const MELS_PER_LOG = 27 / Math.log(6.4);
const hertzOf = (mel: number): number => (mel < 15 ? (200 / 3) * mel : 1000 * Math.exp((mel - 15) / MELS_PER_LOG));
const HIGHEST_MEL = 15 + Math.log(SAMPLE_RATE / 2 / 1000) * MELS_PER_LOG;

/** Triangles of equal area. Each has weights for a run of frequencies. */
function melFilters(bins: number): { first: number; weights: Float64Array }[] {
  const spacing = SAMPLE_RATE / FRAME;
  return Array.from({ length: bins }, (_, bin) => {
    const [low, middle, high] = [0, 1, 2].map((edge) => hertzOf((HIGHEST_MEL * (bin + edge)) / (bins + 1)));
    const [first, end] = [low, high].map((hertz) => Math.min(Math.ceil(hertz / spacing), FREQUENCIES));
    const weightAt = (hertz: number): number =>
      (2 / (high - low)) * Math.min((hertz - low) / (middle - low), (high - hertz) / (high - middle));
    return { first, weights: Float64Array.from({ length: end - first }, (_, at) => weightAt((first + at) * spacing)) };
  });
}

/** The samples, then silence up to `length`, and half a frame reflected beyond each end. */
function padded(samples: Float32Array, length: number): Float32Array {
  const half = FRAME / 2;
  const sound = new Float32Array(length + FRAME);
  sound.set(samples, half);
  for (let at = 1; at <= half; at++) {
    sound[half - at] = sound[half + at];
    sound[half + length - 1 + at] = sound[half + length - 1 - at];
  }
  return sound;
}

/**
 * Whisper's features, as Transformers' `WhisperFeatureExtractor` gives them.
 *
 * @param frames - An even number.
 * @returns `[frames, bins]`.
 */
export function logMel(samples: Float32Array, frames: number, bins: number): Float32Array {
  if (samples.length > frames * HOP)
    throw new RangeError(`Whisper: a window holds ${frames * HOP} samples, but there are ${samples.length}.`);
  const sound = padded(samples, frames * HOP);
  const hann = Float64Array.from({ length: FRAME }, (_, at) => Math.sin((Math.PI * at) / FRAME) ** 2);
  const [transform, filters] = [fourierTransform(FRAME), melFilters(bins)];
  const [pair, power] = [new Float64Array(2 * FRAME), new Float64Array(FREQUENCIES)];
  const logs = new Float32Array(frames * bins).fill(Math.log10(LEAST_POWER));
  let strongest = Math.log10(LEAST_POWER);

  // One transform serves two frames, as its real and imaginary parts.
  for (let frame = 0; frame < frames && frame * HOP < samples.length + FRAME / 2; frame += 2) {
    for (let at = 0; at < FRAME; at++) {
      pair[2 * at] = hann[at] * sound[frame * HOP + at];
      pair[2 * at + 1] = hann[at] * sound[(frame + 1) * HOP + at];
    }
    transform(pair);
    for (let part = 0; part < 2; part++) {
      // The first frame's spectrum is the even part of the pair's, and the second's is the odd part.
      const sign = 1 - 2 * part;
      for (let at = 0; at < FREQUENCIES; at++) {
        const mirror = at === 0 ? 0 : 2 * (FRAME - at);
        const real = pair[2 * at] + sign * pair[mirror];
        const imaginary = pair[2 * at + 1] - sign * pair[mirror + 1];
        power[at] = (real * real + imaginary * imaginary) / 4;
      }
      for (let bin = 0; bin < bins; bin++) {
        const { first, weights } = filters[bin];
        let sum = 0;
        for (let at = 0; at < weights.length; at++) sum += weights[at] * power[first + at];
        const log = Math.log10(Math.max(sum, LEAST_POWER));
        logs[(frame + part) * bins + bin] = log;
        strongest = Math.max(strongest, log);
      }
    }
  }
  for (let at = 0; at < logs.length; at++) logs[at] = (Math.max(logs[at], strongest - DECADES) + 4) / 4;
  return logs;
}
