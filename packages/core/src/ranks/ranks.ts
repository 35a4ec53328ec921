import { type ErrorCode, isVtgError, VtgError } from '@vtg/metrics';
import { isAbort } from '../train/abort.js';
import type { RankGroup } from './group.js';
import { decodeMessage, encodeMessage } from './messages.js';

/** The tags of a rank that has no operation of its own to name. */
const [IDLE, FAILED] = [-1, -2];

const END_OF_BATCH = 'end of a batch';

const tagOf = (name: string): number =>
  [...name].reduce((hash, letter) => (Math.imul(hash, 31) + letter.charCodeAt(0)) >>> 1, 0);

/** What a rank is about to do. */
interface Intent {
  readonly tag: number;
  readonly length: number;
}

/** What the others are told of a rank's error. */
interface Failure {
  readonly message: string;
  readonly code?: ErrorCode;
  readonly isStop: boolean;
}

/** The error for the ranks that did not fail themselves. A fault matters more than a request to stop. */
function errorOf(failures: readonly (Failure | undefined)[]): Error {
  const rank = failures.findIndex((failure) => failure && !failure.isStop);
  if (rank < 0) return new DOMException(`Rank ${failures.findIndex(Boolean)} was told to stop.`, 'AbortError');
  const { code, message } = failures[rank] as Failure;
  return code ? new VtgError(code, `Rank ${rank}: ${message}`) : new Error(`Rank ${rank}: ${message}`);
}

const ofGroups = new WeakMap<RankGroup, Ranks>();

/**
 * The operations that the ranks of a group make together. Before each, they meet and compare what they are about to do.
 * A rank that has failed comes to the next meeting and says so, wherever the others are. So none is left waiting.
 */
export class Ranks {
  readonly rank: number;
  readonly size: number;
  readonly isFirst: boolean;
  /** Whether the group itself has failed, so that no rank can be told anything. */
  areLost = false;
  /** Why the work in `together` has ended, once every rank knows. */
  private ending?: { readonly error: unknown; readonly isStop?: boolean };
  private depth = 0;

  private constructor(private readonly group: RankGroup) {
    const { rank, size } = group;
    if (!(Number.isInteger(rank) && Number.isInteger(size) && rank >= 0 && rank < size))
      throw new RangeError(`ranks: rank must be a whole number below size, but they are ${rank} and ${size}.`);
    [this.rank, this.size, this.isFirst] = [rank, size, rank === 0];
  }

  /** Gives `undefined` for a process that is alone. */
  static of(group?: RankGroup): Ranks | undefined {
    if (!group) return undefined;
    const ranks = ofGroups.get(group) ?? new Ranks(group);
    ofGroups.set(group, ranks);
    return ranks.size > 1 ? ranks : undefined;
  }

  /** Whether the work has ended because a rank's signal aborted. */
  get wereStopped(): boolean {
    return this.ending?.isStop === true;
  }

  /** Runs work that every rank runs. If it throws on one, it throws on all. Calls may be nested. */
  async together<T>(work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    this.depth++;
    try {
      const result = await work();
      this.wait('end');
      return result;
    } catch (error) {
      this.announce(error, isAbort(error, signal));
      // A launcher kills all ranks once one exits, so none leaves before rank 0 has saved.
      if (this.depth === 1 && !this.areLost) this.allReduce(new Int32Array(1));
      throw error;
    } finally {
      if (--this.depth === 0) this.ending = undefined;
    }
  }

  /** Returns once every rank has got here. */
  wait(name: string): void {
    this.meet({ tag: tagOf(name), length: 0 });
  }

  /** Replaces each value with its sum over the ranks. */
  sum(name: string, values: Float32Array): Float32Array {
    this.meet({ tag: tagOf(name), length: values.length });
    return this.allReduce(values);
  }

  /** Each rank's value, which must be plain data. */
  gather<T>(name: string, value: T): T[] {
    return this.gatherBytes(name, encodeMessage(value)).map((bytes) => decodeMessage<T>(bytes));
  }

  /** Rank 0's value, which must be plain data. */
  broadcast<T>(name: string, value?: T): T {
    return this.gather(name, this.isFirst ? value : undefined)[0] as T;
  }

  /** Rank 0's bytes. */
  broadcastBytes(name: string, bytes?: Uint8Array): Uint8Array {
    return this.gatherBytes(name, (this.isFirst && bytes) || new Uint8Array())[0];
  }

  /** Throws unless every rank gives what rank 0 does. Each key says how one differs, such as `other features`. */
  expectSame(subjects: Readonly<Record<string, unknown>>): void {
    const all = this.gather('comparison', subjects);
    for (const subject of Object.keys(subjects)) {
      const rank = all.findIndex((other) => JSON.stringify(other[subject]) !== JSON.stringify(all[0][subject]));
      if (rank >= 0)
        throw new VtgError('MISMATCH', `Rank ${rank} has ${subject} than rank 0. All ranks must have the same.`);
    }
  }

  /** For a rank that has no rows of a batch: adds zeros to every sum of the others, until they call `endBatch`. */
  sitOutBatch(): void {
    for (;;) {
      const [{ tag, length }] = this.meet({ tag: IDLE, length: 0 });
      if (tag === tagOf(END_OF_BATCH)) return;
      this.allReduce(new Float32Array(length));
    }
  }

  endBatch(): void {
    this.wait(END_OF_BATCH);
  }

  private gatherBytes(name: string, bytes: Uint8Array): Uint8Array[] {
    return this.exchange(this.meet({ tag: tagOf(name), length: bytes.length }, { lengthsMayDiffer: true }), bytes);
  }

  /** Gives the intents of the ranks that are not idle. Throws if one has failed, or if they do not agree. */
  private meet(intent: Intent, { lengthsMayDiffer = false } = {}): Intent[] {
    if (this.ending) throw this.ending.error;
    const intents = this.intents(intent);
    if (intents.some(({ tag }) => tag === FAILED)) {
      const failures = this.exchange(intents.map(ofFailures), new Uint8Array());
      const error = errorOf(failures.map((bytes) => (bytes.length > 0 ? decodeMessage<Failure>(bytes) : undefined)));
      this.ending = { error, isStop: error.name === 'AbortError' };
      throw error;
    }
    const busy = intents.filter(({ tag }) => tag !== IDLE);
    if (busy.every(({ tag, length }) => tag === busy[0].tag && (lengthsMayDiffer || length === busy[0].length)))
      return busy;
    const error = new VtgError(
      'MISMATCH',
      'The ranks are out of step. On each, a model must make the same calls that need the whole batch, in the same order and with the same shapes. Those are wholeBatch, wholeMean, drawRows, and the losses over real steps or matches.',
    );
    this.ending = { error };
    throw error;
  }

  private announce(error: unknown, isStop: boolean): void {
    if (this.ending) return;
    const message = error instanceof Error ? error.message : String(error);
    const bytes = encodeMessage({ message, code: isVtgError(error) ? error.code : undefined, isStop });
    this.exchange(this.intents({ tag: FAILED, length: bytes.length }).map(ofFailures), bytes);
    this.ending = { error, isStop };
  }

  private intents({ tag, length }: Intent): Intent[] {
    const slots = new Int32Array(2 * this.size);
    slots.set([tag, length], 2 * this.rank);
    this.allReduce(slots);
    return Array.from({ length: this.size }, (_, rank) => ({ tag: slots[2 * rank], length: slots[2 * rank + 1] }));
  }

  /** Each rank's bytes. Each fills its own part of an array of zeros, so the sum holds them all. */
  private exchange(intents: readonly Intent[], bytes: Uint8Array): Uint8Array[] {
    const starts = [0];
    for (const [rank, { length }] of intents.entries()) starts.push(starts[rank] + 4 * Math.ceil(length / 4));
    const all = new Uint8Array(starts[this.size]);
    all.set(bytes, starts[this.rank]);
    this.allReduce(new Int32Array(all.buffer));
    return intents.map(({ length }, rank) => all.subarray(starts[rank], starts[rank] + length));
  }

  private allReduce<T extends Float32Array | Int32Array>(values: T): T {
    try {
      if (values.length > 0) this.group.allReduce(values);
      return values;
    } catch (error) {
      this.ending = { error };
      this.areLost = true;
      throw error;
    }
  }
}

/** Only the ranks that have failed have something to tell. */
const ofFailures = ({ tag, length }: Intent): Intent => ({ tag, length: tag === FAILED ? length : 0 });
