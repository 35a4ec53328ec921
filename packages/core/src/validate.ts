import { type ErrorCode, isVtgError, VtgError } from '@vtg/metrics';
import type { z } from 'zod';

/** Parses `value`, or throws one message that names each key at fault. */
export function validate<Schema extends z.ZodType>(
  what: string,
  schema: Schema,
  value: unknown,
  code: ErrorCode = 'BAD_INPUT',
): z.output<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const faults = result.error.issues.map(({ path, message }) =>
    path.length > 0 ? `${path.join('.')}: ${message}` : message,
  );
  throw new VtgError(code, `${what}: ${faults.join('; ')}.`);
}

/**
 * Runs `work`, and puts `where` before the message of any error.
 *
 * @param code - For an error that has none of ours.
 */
export async function naming<T>(where: string, work: () => T | Promise<T>, code: ErrorCode = 'BAD_INPUT'): Promise<T> {
  try {
    return await work();
  } catch (cause) {
    const message = `${where}: ${cause instanceof Error ? cause.message : cause}`;
    throw new VtgError(isVtgError(cause) ? cause.code : code, message, { cause });
  }
}
