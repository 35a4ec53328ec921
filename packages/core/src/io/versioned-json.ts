import type { ErrorCode } from '@vtg/metrics';
import { z } from 'zod';
import { validate } from '../validate.js';
import { migrate, type Versioned } from './migrate.js';

/** One of our own JSON formats: an object whose key `version` holds the format's version. */
export interface VersionedJson<Schema extends z.ZodType> extends Versioned<Readonly<Record<string, unknown>>> {
  /** Of the current version, without that key. */
  readonly schema: Schema;
}

/** The text of a file that holds a checked document and the format's version. */
export function encodeVersionedJson<Schema extends z.ZodType>(
  { name, version, schema }: VersionedJson<Schema>,
  document: object,
  indent?: number,
): string {
  validate(`This is not a valid ${name}`, schema, document, 'INVALID_ARGUMENT');
  return `${JSON.stringify({ version, ...document }, null, indent)}\n`;
}

/**
 * Checks a parsed file of this version or an earlier one, and gives its document. A later version is `UNSUPPORTED`.
 *
 * @param code - For any other fault.
 */
export function decodeVersionedJson<Schema extends z.ZodType>(
  format: VersionedJson<Schema>,
  json: unknown,
  code: ErrorCode = 'BAD_INPUT',
): z.output<Schema> {
  const fault = `this is not a valid ${format.name}`;
  const { version, ...document } = validate(fault, z.looseObject({}), json, code);
  return validate(fault, format.schema, migrate(format, version, document, code), code);
}
