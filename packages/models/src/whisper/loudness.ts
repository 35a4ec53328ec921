import type { Steps } from './alignment.js';
import { HOP, SAMPLE_RATE } from './log-mel.js';

/** The samples in one of the encoder's steps. */
export const STEP = 2 * HOP;

export const stepsIn = (seconds: number): number => Math.round((seconds * SAMPLE_RATE) / STEP);

/** In decibels of full scale. The dither of 16-bit sound is near -96, and speech that is hard to hear peaks near -50. */
const SILENCE = -75;

/** A window whose loudest step is below this level is raised to it. */
const LEAST_PEAK = -25;

/** A pause is `BELOW_PEAK` under the loudest step. Or else it is within `MARGIN` of the background, and not of the peak. */
const [BELOW_PEAK, MARGIN] = [35, 6];

/** The widths over which quiet is judged. The narrow one finds a gap between words, and the wide one a sentence's end. */
const QUIET_RADII = [0.04, 0.14, 0.34].map(stepsIn);

function levelOf(samples: Float32Array): number {
  let [sum, squares] = [0, 0];
  for (let at = 0; at < samples.length; at++) {
    sum += samples[at];
    squares += samples[at] * samples[at];
  }
  // The variance, since a constant offset is no sound.
  const power = squares / samples.length - (sum / samples.length) ** 2;
  return Math.max(10 * Math.log10(Math.max(power, 0)), SILENCE);
}

const backgroundOf = (levels: Float32Array): number => levels.slice().sort()[Math.floor(levels.length / 20)];

/** How loud each step of a window is, and where its pauses are. */
export class Loudness {
  readonly steps: number;
  private readonly levels: Float32Array;
  private readonly peak: number;
  /** A step above this level is no pause. */
  private readonly threshold: number;

  constructor(samples: Float32Array) {
    this.steps = Math.ceil(samples.length / STEP);
    this.levels = Float32Array.from({ length: this.steps }, (_, at) =>
      levelOf(samples.subarray(at * STEP, (at + 1) * STEP)),
    );
    this.peak = Math.max(...this.levels);
    const aboveFloor = backgroundOf(this.levels) + MARGIN;
    this.threshold = Math.min(Math.max(this.peak - BELOW_PEAK, aboveFloor), this.peak - MARGIN);
  }

  /** The number of silent steps at the start. */
  get leadingSilence(): number {
    const first = this.levels.findIndex((level) => level > SILENCE);
    return first < 0 ? this.steps : first;
  }

  /** The factor that makes quiet sound loud enough for the network. */
  get gain(): number {
    return 10 ** (Math.max(LEAST_PEAK - this.peak, 0) / 20);
  }

  /** The number of these steps that are not silent. */
  audible({ start, end }: Steps): number {
    return this.levels.subarray(start, end).filter((level) => level > SILENCE).length;
  }

  /** The number of these steps that are no pause, or that stand out from their own background, as a far voice does. */
  active({ start, end }: Steps): number {
    const levels = this.levels.subarray(start, end);
    const threshold = Math.min(this.threshold, backgroundOf(levels) + MARGIN);
    return levels.filter((level) => level > threshold).length;
  }

  /** The best of these steps to cut at: the middle of the longest and quietest pause. Of equals, it is the last. */
  quietest({ start, end }: Steps): number {
    const floor = this.peak - BELOW_PEAK - 10;
    const meanAround = (step: number, radius: number): number => {
      const around = this.levels.subarray(Math.max(step - radius, 0), step + radius);
      return around.reduce((sum, level) => sum + Math.max(level - floor, 0), 0) / around.length;
    };
    const costs = Array.from({ length: end - start }, (_, at) =>
      QUIET_RADII.reduce((sum, radius) => sum + meanAround(start + at, radius), 0),
    );
    return start + costs.lastIndexOf(Math.min(...costs));
  }

  /** The runs of at least `least` steps of pause. The sound counts as having one before and one after it. */
  pauses(least: number): Steps[] {
    const pauses: Steps[] = [];
    let start = -least;
    for (const [step, level] of this.levels.entries()) {
      if (level <= this.threshold) continue;
      if (step - start >= least) pauses.push({ start, end: step });
      start = step + 1;
    }
    return [...pauses, { start, end: this.steps + least }];
  }
}
