import * as z from 'zod';
import { toDotPath } from 'zod/v4/core';
import { VtgError } from '../error.js';

const DECIMAL = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;

/** A value as a message quotes it. */
export function quote(value: unknown): string {
  // Each value takes a character or more. Leaving out the rest also keeps deep nesting from overflowing the stack.
  let values = 0;
  const firstOnly = (_: string, part: unknown) => (++values > 60 ? null : part);
  const text = typeof value === 'number' ? String(value) : JSON.stringify(value, firstOnly);
  return text.length > 60 ? `${text.slice(0, 57)}...` : text;
}

/** Zod's `error` option for a field that must be `what`. */
export function mustBe(what: string): { error: (issue: { input?: unknown }) => string } {
  return { error: ({ input }) => (input === undefined ? 'is missing' : `must be ${what}, but is ${quote(input)}`) };
}

/** A finite number, which may have been saved as a string. */
export const numeric = z.preprocess(
  (value) => (typeof value === 'string' && DECIMAL.test(value.trim()) ? Number(value) : value),
  z.number(mustBe('a finite number')),
);

export const positive = numeric.refine((value) => value > 0, mustBe('above 0'));
export const time = numeric.refine((value) => value >= 0, mustBe('0 or more'));
export const text = z.string(mustBe('text')).trim().min(1, 'is empty');

export const queryId = z.union(
  [z.string().min(1, 'is empty'), z.int(mustBe('a string or a whole number below 2^53'))],
  mustBe('a string or a whole number below 2^53'),
);

export const videoId = z.preprocess((value) => (Number.isSafeInteger(value) ? String(value) : value), text);

export function list<Item extends z.ZodType>(item: Item): z.ZodArray<Item> {
  return z.array(item, mustBe('a list'));
}

/** `schema`, with a quick way past it for values that are sound as they are. Files hold numbers by the million. */
function unless<Value>(isSound: (value: unknown) => boolean, schema: z.ZodType<Value>): z.ZodType<Value> {
  return z.unknown().transform((value, context) => {
    if (isSound(value)) return value as Value;
    const { data, error } = schema.safeParse(value);
    for (const { path, message } of error?.issues ?? []) {
      context.issues.push({ code: 'custom', input: value, path, message });
    }
    return data ?? z.NEVER;
  });
}

const listOf = (isSound: (item: unknown) => boolean) => (value: unknown) =>
  Array.isArray(value) && value.every(isSound);

export const numbers = unless(listOf(Number.isFinite), list(numeric));
export const numberRows = unless(listOf(listOf(Number.isFinite)), list(list(numeric)));
export const indices = unless(
  listOf((item) => Number.isInteger(item) && Number(item) >= 0),
  list(time.refine(Number.isInteger, mustBe('a whole number'))),
);

export function object<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape> {
  return z.object(shape, mustBe('an object'));
}

/** `[start, end]`, as a span. */
export const timePair = z.tuple([time, time], mustBe('[start, end]')).transform(([start, end]) => ({ start, end }));

/** Validates one record, or throws an error that names its origin, the field and the cause. */
export function check<Schema extends z.ZodType>(schema: Schema, value: unknown, origin: string): z.output<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const [{ path, message }] = result.error.issues;
  throw new VtgError('BAD_INPUT', `${origin}: ${toDotPath(path) || 'the record'} ${message}.`);
}

/** The same record without its `null` and `undefined` fields. */
export function withoutBlanks<R extends object>(record: R): { [K in keyof R]: Exclude<R[K], null> } {
  const filled: Partial<R> = {};
  for (const key in record) if (record[key] !== null && record[key] !== undefined) filled[key] = record[key];
  return filled as { [K in keyof R]: Exclude<R[K], null> };
}
