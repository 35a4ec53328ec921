import { isVtgError } from '@vtg/metrics';
import { type Material, MOST_BYTES, mutate, Random, utf8 } from './mutate.js';

/** A parser under test. */
export interface Target {
  /** Files to start from. Texts stand for their UTF-8 bytes. */
  seeds(): (string | Uint8Array)[];
  /** Pieces of the format's grammar. */
  readonly pieces: readonly string[];
  /** Mutates the part of a file that has a grammar, and keeps the framing around it valid. */
  reframe?(input: string, change: (header: string) => string): string;
  /** Parses the input and asserts that the result is sound. Returns a few words that tell what kind of result it was. */
  parse(input: Uint8Array): string;
}

/** An input gives a result, is refused with a `VtgError`, or shows a fault. */
export interface Outcome {
  readonly kind: 'result' | 'refusal' | 'fault';
  /** The same for outcomes that differ only in their numbers and quotations. */
  readonly signature: string;
  readonly error?: unknown;
}

const MOST_KEPT = 2000;
const MOST_KEPT_BYTES = 4096;

const withoutDetails = (message: string): string =>
  message
    .slice(0, 160)
    .replace(/["'].*/s, '')
    .replace(/\d+/g, '0');

/** Parses one input. */
export function attempt(target: Target, input: Uint8Array): Outcome {
  try {
    return { kind: 'result', signature: target.parse(input) };
  } catch (error) {
    return { kind: isVtgError(error) ? 'refusal' : 'fault', signature: withoutDetails(String(error)), error };
  }
}

/** Makes inputs for one target. An input with a new kind of outcome joins the seeds, which leads deeper. */
export class Fuzzer {
  private readonly seeds: string[];
  private readonly kept: string[] = [];
  private readonly signatures = new Set<string>();
  private readonly material: Material;

  constructor(
    private readonly target: Target,
    seed: string,
    moreSeeds: readonly Uint8Array[] = [],
  ) {
    this.seeds = [...target.seeds(), ...moreSeeds].map((file) => Buffer.from(file).toString('latin1'));
    this.material = { random: new Random(seed), corpus: this.seeds, pieces: target.pieces.map(utf8) };
  }

  nextInput(): Uint8Array {
    const { random } = this.material;
    const parent = random.pick(this.kept.length > 0 && random.oneIn(2) ? this.kept : this.seeds);
    const change = (part: string): string => mutate(part, this.material);
    const input = this.target.reframe && !random.oneIn(4) ? this.target.reframe(parent, change) : change(parent);
    return Buffer.from(input.slice(0, MOST_BYTES), 'latin1');
  }

  run(input: Uint8Array): Outcome {
    const outcome = attempt(this.target, input);
    if (input.length <= MOST_KEPT_BYTES && this.kept.length < MOST_KEPT && !this.signatures.has(outcome.signature)) {
      this.signatures.add(outcome.signature);
      this.kept.push(Buffer.from(input).toString('latin1'));
    }
    return outcome;
  }
}
