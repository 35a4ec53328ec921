import { VtgError } from '@vtg/metrics';
import type { SoundOptions } from '../contracts.js';
import { SHORTFALL } from '../steps.js';
import { monoMixer } from './mix.js';

/** Decoded sound, with the time at which a player plays it. */
export interface Packet {
  /** In seconds. */
  readonly time: number;
  /** The samples of one channel, or of the left and the right one in turn. */
  readonly samples: Float32Array;
  readonly channels: 1 | 2;
}

/** In seconds. Recorders' clocks jitter, so a shorter gap is none. */
const LEAST_GAP = 0.1;
/** In seconds. Packets of a broadcast that changes its rate seem to overlap by less, and must not be dropped. */
const LEAST_OVERLAP = 0.5;

/** Whether a packet at `time` is played straight after the sound that ends at `end`. */
export const followsOn = (time: number, end: number): boolean => time < end + LEAST_GAP && time > end - LEAST_OVERLAP;

const HIGHEST_RATE = 768_000;

export function checkSoundOptions({ sampleRate, from = 0 }: SoundOptions): void {
  if (!(Number.isInteger(sampleRate) && sampleRate > 0 && sampleRate <= HIGHEST_RATE)) {
    throw new VtgError(
      'INVALID_ARGUMENT',
      `sound: sampleRate must be a whole number from 1 to ${HIGHEST_RATE}, but is ${sampleRate}.`,
    );
  }
  if (!(Number.isFinite(from) && from >= 0))
    throw new VtgError('INVALID_ARGUMENT', `sound: from must be 0 or more seconds, but is ${from}.`);
}

/**
 * Lays packets on the player's clock, and gives the left and right samples of each second in turn, in one reused array.
 * Gaps are silence, and what overlaps earlier sound is dropped. If the packets fail, the sound before that is given first.
 */
async function* seconds(packets: AsyncIterable<Packet>, rate: number, duration: number): AsyncGenerator<Float32Array> {
  const second = new Float32Array(2 * rate);
  // Places are counted in samples of one channel. `second` holds those from `start` up to `reached`.
  let [start, reached] = [0, 0];
  const rest = (): Float32Array[] => (reached > start ? [second.subarray(0, 2 * (reached - start))] : []);
  try {
    for await (const { time, samples, channels } of packets) {
      // A time past the file's end is damaged, and would stand for any length of silence.
      const follows = (reached > 0 && followsOn(time, reached / rate)) || !(time < duration + SHORTFALL);
      const first = follows ? reached : Math.round(time * rate);
      const end = first + samples.length / channels;
      while (reached < end) {
        const stop = Math.min(end, start + rate);
        for (let place = Math.max(reached, first); place < stop; place++) {
          const at = (place - first) * channels;
          second[2 * (place - start)] = samples[at];
          second[2 * (place - start) + 1] = samples[at + channels - 1];
        }
        reached = stop;
        if (reached < start + rate) break;
        yield second;
        second.fill(0);
        start = reached;
      }
    }
  } catch (error) {
    yield* rest();
    throw error;
  }
  yield* rest();
}

/**
 * The pieces of `Media.sound`, each of a second at most.
 *
 * @param packets - A whole track, at the options' rate.
 * @param duration - The file's, in seconds.
 */
export async function* play(
  packets: AsyncIterable<Packet>,
  duration: number,
  { sampleRate, from = 0, signal }: SoundOptions,
): AsyncGenerator<Float32Array> {
  const toMono = monoMixer();
  let toSkip = Math.round(from * sampleRate);
  for await (const stereo of seconds(packets, sampleRate, duration)) {
    signal?.throwIfAborted();
    const piece = toMono(stereo);
    const skipped = Math.min(toSkip, piece.length);
    toSkip -= skipped;
    if (skipped < piece.length) yield skipped > 0 ? piece.slice(skipped) : piece;
  }
}
