import * as tf from '@tensorflow/tfjs';

/** Which steps of a padded batch are real. It is immutable host data: share it freely and never dispose it. */
export class Mask {
  /** `[B, T]`. */
  readonly shape: readonly [number, number];
  /** The number of real steps in each row. They need not be adjacent. */
  readonly lengths: readonly number[];
  /** Whether every step is real. */
  readonly isFull: boolean;
  readonly #flags: Uint8Array;

  private constructor(batch: number, steps: number, isReal: (row: number, step: number) => boolean) {
    const lengths = new Array<number>(batch).fill(0);
    this.#flags = new Uint8Array(batch * steps);
    for (let row = 0; row < batch; row++) {
      for (let step = 0; step < steps; step++) {
        if (!isReal(row, step)) continue;
        this.#flags[row * steps + step] = 1;
        lengths[row]++;
      }
    }
    this.shape = Object.freeze([batch, steps] as const);
    this.lengths = Object.freeze(lengths);
    this.isFull = lengths.every((length) => length === steps);
    Object.freeze(this);
  }

  /** Row `b` is real for its first `lengths[b]` steps. `steps` defaults to the longest row. */
  static fromLengths(lengths: readonly number[], steps = Math.max(0, ...lengths)): Mask {
    const wrong = [steps, ...lengths].find((length) => !Number.isInteger(length) || length < 0 || length > steps);
    if (wrong !== undefined) {
      throw new RangeError(
        `Mask.fromLengths: a length must be a whole number from 0 to ${steps}, but one is ${wrong}.`,
      );
    }
    return new Mask(lengths.length, steps, (row, step) => step < lengths[row]);
  }

  /** From rows of flags, true for a real step. */
  static from(rows: readonly (readonly boolean[])[]): Mask {
    const steps = rows[0]?.length ?? 0;
    if (rows.some((row) => row.length !== steps)) {
      throw new RangeError(`Mask.from: rows must be equally long, but have ${rows.map((row) => row.length)} steps.`);
    }
    return new Mask(rows.length, steps, (row, step) => rows[row][step]);
  }

  /** A mask with no padding. */
  static full(batch: number, steps: number): Mask {
    return Mask.fromLengths(new Array<number>(batch).fill(steps), steps);
  }

  /** Whether a step of a row is real, and not padding. */
  isReal(row: number, step: number): boolean {
    return step >= 0 && step < this.shape[1] && this.#flags[row * this.shape[1] + step] === 1;
  }

  /** For each row and step, whether it is real. */
  toArray(): boolean[][] {
    return this.lengths.map((_, row) => Array.from({ length: this.shape[1] }, (_, step) => this.isReal(row, step)));
  }

  /** A new array, row after row, with 1 at real steps and 0 elsewhere. */
  toFlags(): Float32Array {
    return new Float32Array(this.#flags);
  }

  /** {@link toFlags} as a new `[B, T]` tensor. */
  toTensor(): tf.Tensor2D {
    return tf.tensor2d(this.toFlags(), [...this.shape]);
  }
}
