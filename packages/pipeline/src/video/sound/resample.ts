import { followsOn, type Packet } from './timeline.js';

/** A packet at the rate of its file. */
export interface SourcePacket extends Packet {
  readonly rate: number;
}

/** The filter reaches this many samples of the lower rate to each side. */
const REACH = 16;
/** Where the filter halves the amplitude, as a share of the lower rate's highest frequency. */
const CUTOFF = 0.95;
/** The most places between two samples that have a filter of their own. The usual rates need no more to be exact. */
const MOST_PHASES = 1024;

const gcd = (a: number, b: number): number => (b === 0 ? a : gcd(b, a % b));
const sinc = (x: number): number => (x === 0 ? 1 : Math.sin(Math.PI * x) / (Math.PI * x));
const blackman = (x: number): number => 0.42 + 0.5 * Math.cos(Math.PI * x) + 0.08 * Math.cos(2 * Math.PI * x);

/** A windowed sinc for each place between two samples. Each weighs the `half` samples before it, and as many after it. */
function filterBank(from: number, to: number): Float32Array[] {
  if (from === to) return [Float32Array.of(1, 0)];
  const scale = Math.min(1, to / from);
  const [half, phases] = [Math.ceil(REACH / scale), Math.min(MOST_PHASES, to / gcd(from, to))];
  return Array.from({ length: phases }, (_, phase) => {
    const weights = Float32Array.from({ length: 2 * half }, (_, tap) => {
      const distance = tap - (half - 1) - phase / phases;
      return sinc(distance * scale * CUTOFF) * blackman(distance / half);
    });
    const total = weights.reduce((sum, weight) => sum + weight);
    return weights.map((weight) => weight / total);
  });
}

/** Resamples a run of packets that follow on each other, with one rate and one number of channels. */
class Run {
  private readonly half: number;
  /** The input that is still needed. Its first sample is number `heldFrom` of the run, and silence comes before 0. */
  private held: Float32Array;
  private heldFrom: number;
  private taken = 0;
  private given = 0;

  constructor(
    private readonly first: SourcePacket,
    private readonly rate: number,
    private readonly filters: readonly Float32Array[],
  ) {
    this.half = filters[0].length / 2;
    this.held = new Float32Array((this.half - 1) * first.channels);
    this.heldFrom = 1 - this.half;
  }

  isContinuedBy({ time, rate, channels }: SourcePacket): boolean {
    const { first, taken } = this;
    return rate === first.rate && channels === first.channels && followsOn(time, first.time + taken / rate);
  }

  /** Gives the output that these samples complete. It is left silent if it ends before `neededFrom`, in seconds. */
  add(samples: Float32Array, neededFrom: number): Packet {
    const { first, rate, filters, half, given, heldFrom } = this;
    const { channels } = first;
    const input = new Float32Array(this.held.length + samples.length);
    input.set(this.held);
    input.set(samples, this.held.length);
    this.taken += samples.length / channels;
    this.given = Math.max(given, Math.ceil(((this.taken - half) * rate) / first.rate));
    const output = new Float32Array((this.given - given) * channels);
    const isNeeded = first.time + this.given / rate >= neededFrom;
    for (let at = 0; isNeeded && at < this.given - given; at++) {
      const place = (given + at) * first.rate;
      const weights = filters[Math.floor(((place % rate) * filters.length) / rate)];
      const start = (Math.floor(place / rate) - (half - 1) - heldFrom) * channels;
      for (let channel = 0; channel < channels; channel++) {
        let sum = 0;
        for (let tap = 0; tap < weights.length; tap++) sum += weights[tap] * input[start + tap * channels + channel];
        output[at * channels + channel] = sum;
      }
    }
    this.heldFrom = Math.floor((this.given * first.rate) / rate) - (half - 1);
    this.held = input.subarray((this.heldFrom - heldFrom) * channels);
    return { time: first.time + given / rate, samples: output, channels };
  }

  /** Gives the rest of the output. */
  end(): Packet {
    return this.add(new Float32Array(this.half * this.first.channels), 0);
  }
}

/**
 * Brings packets to one rate, with no delay and without aliasing. Their own rate may change, and they may have gaps.
 *
 * @param neededFrom - In seconds. To save time, earlier output may be silence.
 */
export async function* resample(
  packets: AsyncIterable<SourcePacket>,
  rate: number,
  neededFrom = 0,
): AsyncGenerator<Packet> {
  const banks = new Map<number, Float32Array[]>();
  let run: Run | undefined;
  try {
    for await (const packet of packets) {
      if (!run?.isContinuedBy(packet)) {
        if (run) yield run.end();
        const filters = banks.get(packet.rate) ?? filterBank(packet.rate, rate);
        banks.set(packet.rate, filters);
        run = new Run(packet, rate, filters);
      }
      yield run.add(packet.samples, neededFrom);
    }
  } catch (error) {
    if (run) yield run.end();
    throw error;
  }
  if (run) yield run.end();
}
