import { expect, test } from 'vitest';
import { attempt, Fuzzer } from '../../../test/fuzz/fuzzer.js';
import { TARGETS } from '../../../test/fuzz/targets.js';

// The short form of `pnpm fuzz`, which also limits time and memory.
const INPUTS = 3000;

function fuzz(target) {
  const fuzzer = new Fuzzer(target, process.env.VTG_TEST_SEED ?? 'short');
  return Array.from({ length: INPUTS }, () => fuzzer.run(fuzzer.nextInput()));
}

test.each(Object.keys(TARGETS))('%s: every input gives a sound result or a VtgError', (name) => {
  const outcomes = fuzz(TARGETS[name]);
  expect(outcomes.find(({ kind }) => kind === 'fault')).toBeUndefined();
  // Inputs that are all refused, or all sound, would test little.
  for (const kind of ['result', 'refusal']) {
    expect(outcomes.filter((outcome) => outcome.kind === kind).length).toBeGreaterThan(INPUTS / 50);
  }
});

test("another library's error is a fault", () => {
  const bare = { parse: (input) => JSON.parse(new TextDecoder().decode(input)) };
  expect(attempt(bare, Buffer.from('{')).kind).toBe('fault');
});
