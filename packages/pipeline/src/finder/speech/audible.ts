import type { Media, SoundOptions } from '../../video/contracts.js';

const SAMPLE_RATE = 16_000;

/** Loudness is measured over 20 ms. */
const WINDOW = SAMPLE_RATE / 50;

/** 70 dB below full scale: above the dither of 16 bits, and far below the quietest recording of speech. */
const LEAST_POWER = 1e-7;

/** A constant offset makes no sound, so the power is taken about the mean. */
function powerOf(samples: Float32Array): number {
  const mean = samples.reduce((sum, sample) => sum + sample, 0) / samples.length;
  return samples.reduce((sum, sample) => sum + (sample - mean) ** 2, 0) / samples.length;
}

/** Whether anything can be heard. It stops at the first sound. */
export async function isAudible(media: Media, options: Omit<SoundOptions, 'sampleRate'>): Promise<boolean> {
  for await (const piece of media.sound({ ...options, sampleRate: SAMPLE_RATE })) {
    for (let at = 0; at < piece.length; at += WINDOW)
      if (powerOf(piece.subarray(at, at + WINDOW)) > LEAST_POWER) return true;
  }
  return false;
}
