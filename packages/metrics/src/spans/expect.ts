import { VtgError } from '../error.js';

/** Throws unless an option lies in `[0, 1]`. */
export function expectFraction(owner: string, name: string, value: number): void {
  if (!(value >= 0 && value <= 1))
    throw new VtgError('INVALID_ARGUMENT', `${owner}: ${name} must be from 0 to 1, but is ${value}.`);
}

/** Throws unless an option is a whole number from 1, or `Infinity` for no limit. */
export function expectCount(owner: string, name: string, value: number): void {
  if (!(value >= 1 && Math.floor(value) === value)) {
    throw new VtgError('INVALID_ARGUMENT', `${owner}: ${name} must be a whole number from 1, but is ${value}.`);
  }
}

/** Throws unless a value is a finite number above 0. */
export function expectPositive(owner: string, name: string, value: number | undefined): asserts value is number {
  if (!(Number.isFinite(value) && Number(value) > 0)) {
    throw new VtgError('INVALID_ARGUMENT', `${owner}: ${name} must be a number above 0, but is ${value}.`);
  }
}
