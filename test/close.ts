import { expect } from 'vitest';

/** Expects each number within `tolerance` of its twin: absolutely up to 1, and relatively above. NaN is never close. */
export function expectClose(actual, expected, tolerance = 1e-4, label = 'values') {
  expect(actual.length, `${label}: length`).toBe(expected.length);
  const isFar = (value, at) => !(Math.abs(value - expected[at]) <= tolerance * Math.max(1, Math.abs(expected[at])));
  const at = actual.findIndex(isFar);
  if (at >= 0) expect.fail(`${label}[${at}] is ${actual[at]}, not ${expected[at]}`);
}
