import { VtgError } from '@vtg/metrics';
import { z } from 'zod';
import type { HostArray } from '../nn/module.js';
import { validate } from '../validate.js';
import { CHECKSUM_KEY, expectIntact, withChecksum } from './checksum.js';
import { migrate, type Versioned } from './migrate.js';
import { decodeSafetensors, encodeWithHalves, type Safetensors } from './safetensors.js';

/** @inline */
type Arrays = Readonly<Record<string, HostArray>>;

/** One of our own file formats: safetensors, with a versioned JSON document under one key of its metadata. */
export interface VersionedFormat<Schema extends z.ZodType>
  extends Versioned<{ readonly document: Readonly<Record<string, unknown>>; readonly arrays: Arrays }> {
  readonly key: string;
  /** Of the current version's document. */
  readonly schema: Schema;
}

/** Files of this version and later have a checksum. */
const CHECKSUMS_SINCE = 2;

/**
 * Writes arrays as a safetensors file, with a checked document, the format's version and a checksum in its metadata.
 *
 * @param halves - The arrays to store as float16. Their values must be rounded to that already.
 */
export function encodeVersioned<Schema extends z.ZodType>(
  format: VersionedFormat<Schema>,
  document: object,
  arrays: Arrays,
  halves: readonly string[] = [],
): Uint8Array {
  // What could not be read back must not be written.
  validate(`This is not a valid ${format.name}`, format.schema, document, 'INVALID_ARGUMENT');
  const metadata = { [format.key]: JSON.stringify({ format: format.version, ...document }) };
  return encodeWithHalves(arrays, withChecksum(arrays, metadata), halves);
}

/** Whether bytes that cannot be read may be the remains of one of our files: they begin like one, or are gone. */
function mayBeRemains(bytes: Uint8Array): boolean {
  const start = new TextDecoder().decode(bytes.subarray(8, 40));
  return start === '' || start.startsWith('{') || start.startsWith('\0') || start.includes('"vtg.');
}

function open(name: string, bytes: Uint8Array): Safetensors {
  try {
    return decodeSafetensors(bytes);
  } catch (cause) {
    if (!mayBeRemains(bytes)) throw cause;
    throw new VtgError('DAMAGED', `the ${name} is damaged: ${(cause as Error).message}`, { cause });
  }
}

function parseDocument(name: string, text: string): Record<string, unknown> {
  try {
    return z.looseObject({}).parse(JSON.parse(text));
  } catch (cause) {
    throw new VtgError('DAMAGED', `the ${name} is damaged: its document is not a JSON object.`, { cause });
  }
}

/**
 * Reads what {@link encodeVersioned} wrote, at this version or an earlier one. A later version is `UNSUPPORTED`, and a
 * file that has changed since is `DAMAGED`.
 */
export function decodeVersioned<Schema extends z.ZodType>(
  format: VersionedFormat<Schema>,
  bytes: Uint8Array,
): { document: z.output<Schema>; arrays: Arrays } {
  const { name, key, schema } = format;
  const file = open(name, bytes);
  // This comes first, since the damage may be in the key or the version.
  expectIntact(file, name);
  if (!file.metadata[key]) throw new VtgError('BAD_INPUT', `this is a safetensors file, but not a vtg ${name}.`);
  const { format: version, ...stored } = parseDocument(name, file.metadata[key]);
  const needsChecksum = Number(version) >= CHECKSUMS_SINCE && Number(version) <= format.version;
  if (needsChecksum && file.metadata[CHECKSUM_KEY] === undefined)
    throw new VtgError('DAMAGED', `the ${name} is damaged: its checksum is missing.`);
  const { document, arrays } = migrate(format, version, { document: stored, arrays: file.arrays }, 'DAMAGED');
  return { document: validate(`the ${name} is damaged`, schema, document, 'DAMAGED'), arrays };
}
