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
