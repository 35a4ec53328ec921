import { VtgError } from '@vtg/metrics';
import type { Vectors } from '../ops/sequence.js';

/** Larger values overflow float32 once they are scaled and squared. No encoder gives them: they are damage, or a filler. */
const LARGEST_VALUE = 1e9;

/** Throws, with the place, if a value is not finite or too large to compute with. */
export function expectUsableValues(name: string, { values, dim }: Vectors): void {
  for (let at = 0; at < values.length; at++) {
    if (Math.abs(values[at]) <= LARGEST_VALUE) continue;
    const limit = Number.isFinite(values[at]) ? `, and the limit is ±${LARGEST_VALUE.toExponential()}` : '';
    const place = `row ${Math.floor(at / dim)}, column ${at % dim}`;
    throw new VtgError('BAD_INPUT', `${name}: ${place} is ${values[at].toExponential(2)}${limit}.`);
  }
}

/** It adds four products at a time, since a search of a long video waits mostly on the running sum. */
export function dot(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  let i = 0;
  for (; i + 4 <= a.length; i += 4)
    sum += a[i] * b[i] + a[i + 1] * b[i + 1] + (a[i + 2] * b[i + 2] + a[i + 3] * b[i + 3]);
  for (; i < a.length; i++) sum += a[i] * b[i];
  return sum;
}

/** Scales a vector to length 1, in place. Zeros stay. */
export function scaleToUnit(vector: Float32Array): Float32Array {
  const length = Math.sqrt(dot(vector, vector)) || 1;
  for (let i = 0; i < vector.length; i++) vector[i] /= length;
  return vector;
}
