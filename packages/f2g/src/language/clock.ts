import type { TimeBase } from '@vtg/core';
import type { Span } from '@vtg/metrics';

/**
 * How times are written for one video: in whole seconds, or in tenths if its steps are shorter than a second, and all
 * with as many digits as the last one. A tick is one unit of the last digit.
 */
export class Clock {
  /** The first tick at or after the video's end. */
  readonly last: number;
  readonly #perSecond: number;
  readonly #digits: number;
  readonly #duration: number;

  constructor({ step, duration }: Pick<TimeBase, 'step' | 'duration'>) {
    this.#perSecond = step < 0.9 ? 10 : 1;
    this.last = Math.max(1, Math.ceil(duration * this.#perSecond - 1e-6));
    this.#digits = Math.max(`${this.last}`.length, this.#perSecond > 1 ? 2 : 1);
    this.#duration = duration;
  }

  write(tick: number): string {
    const digits = `${tick}`.padStart(this.#digits, '0');
    return this.#perSecond > 1 ? `${digits.slice(0, -1)}.${digits.slice(-1)}` : digits;
  }

  /** `START-END`, at the nearest ticks that make a span. */
  writeSpan({ start, end }: Span): string {
    const first = Math.min(Math.round(start * this.#perSecond), this.last - 1);
    return `${this.write(first)}-${this.write(Math.min(Math.max(Math.round(end * this.#perSecond), first + 1), this.last))}`;
  }

  /** The tick of a written time. */
  read(text: string): number {
    return Number(text.replace('.', ''));
  }

  seconds(tick: number): number {
    return Math.min(tick / this.#perSecond, this.#duration);
  }

  /** The characters that can follow `written` in a time from tick `least` to tick `most`. None, once it is whole. */
  next(written: string, least: number, most: number): string[] {
    const [low, high] = [least, most].map((tick) => this.write(tick).slice(0, written.length + 1));
    if (low.length === written.length) return [];
    if (low.endsWith('.')) return ['.'];
    return [...'0123456789'].filter((digit) => written + digit >= low && written + digit <= high);
  }
}
