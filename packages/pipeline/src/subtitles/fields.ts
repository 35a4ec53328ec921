import { z } from 'zod';

/** The start of a value as JSON. What lies deep in it is not looked at. */
function shown(value: unknown): string {
  let room = 60;
  return JSON.stringify(value, (_, inner) => (room-- > 0 ? inner : undefined)).slice(0, 60);
}

/** The message for a field of a user's JSON. */
export const mustBe = (what: string) => ({
  error: ({ input }: { input?: unknown }) =>
    input === undefined ? 'is missing' : `must be ${what}, but is ${shown(input)}`,
});

/** A time, which may have been saved as text. */
export const time = z.preprocess(
  (value) => (typeof value === 'string' && /^\s*\d+(\.\d+)?\s*$/.test(value) ? Number(value) : value),
  z.number(mustBe('a number of seconds')).min(0, mustBe('0 or more')),
);
