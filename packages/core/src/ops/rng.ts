import seedrandom from 'seedrandom';

/** A stream of random numbers that depends on its seed alone, on every backend and platform. */
export class Rng {
  readonly #key: string;
  readonly #source: seedrandom.PRNG;

  /** @param seed - Any number or name; 0 is a seed like any other. Left out, the stream is unpredictable. */
  constructor(seed: number | string = Math.random()) {
    this.#key = String(seed);
    this.#source = seedrandom.alea(this.#key);
  }

  /** An independent stream named by `labels`. It does not depend on what has been drawn from this one. */
  fork(...labels: (number | string)[]): Rng {
    return new Rng([this.#key, ...labels].join('/'));
  }

  /** Uniform in `[low, high)`. */
  uniform(low = 0, high = 1): number {
    return low + (high - low) * this.#source();
  }

  /** A uniform integer in `[low, high]`, both ends included. */
  integer(low: number, high: number): number {
    return Math.floor(this.uniform(low, high + 1));
  }

  /** Normal with mean 0 and variance 1. */
  normal(): number {
    return Math.sqrt(-2 * Math.log(1 - this.uniform())) * Math.cos(2 * Math.PI * this.uniform());
  }

  /** A 32-bit seed for a layer or a kernel. */
  seed(): number {
    return this.#source.int32() >>> 0;
  }

  /** A copy of `items` in random order. */
  shuffled<T>(items: readonly T[]): T[] {
    const result = [...items];
    for (let i = result.length - 1; i > 0; i--) {
      const j = this.integer(0, i);
      [result[i], result[j]] = [result[j], result[i]];
    }
    return result;
  }
}
