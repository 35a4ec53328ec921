import type { z } from 'zod';
import type { HostArray } from '../nn/module.js';
import { validate } from '../validate.js';
import { decodeSafetensors, encodeSafetensors } from './safetensors.js';

/** One of our own file formats: safetensors, with a versioned JSON document under one key of its metadata. */
export interface VersionedFormat<Schema extends z.ZodType> {
  readonly name: string;
  readonly key: string;
  readonly version: number;
  readonly schema: Schema;
}

/** @inline */
type Arrays = Readonly<Record<string, HostArray>>;

/** Writes arrays as a safetensors file, with a checked document and the format's version in its metadata. */
export function encodeVersioned<Schema extends z.ZodType>(
  format: VersionedFormat<Schema>,
  document: object,
  arrays: Arrays,
): Uint8Array {
  // What could not be read back must not be written.
  validate(`This is not a valid ${format.name}`, format.schema, document);
  return encodeSafetensors(arrays, { [format.key]: JSON.stringify({ format: format.version, ...document }) });
}

/** Reads what {@link encodeVersioned} wrote. Another format or version is refused. */
export function decodeVersioned<Schema extends z.ZodType>(
  { name, key, version, schema }: VersionedFormat<Schema>,
  bytes: Uint8Array,
): { document: z.output<Schema>; arrays: Arrays } {
  const { arrays, metadata } = decodeSafetensors(bytes);
  if (!metadata[key]) throw new Error(`this is a safetensors file, but not a vtg ${name}.`);
  const { format, ...document } = JSON.parse(metadata[key]) as { format?: unknown };
  if (format !== version)
    throw new Error(`this ${name} has format ${format}, and this vtg reads ${version}. Upgrade vtg.`);
  return { document: validate(`the ${name} is damaged`, schema, document), arrays };
}
