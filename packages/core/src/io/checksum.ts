import { VtgError } from '@vtg/metrics';
import CRC32 from 'crc-32';
import type { Safetensors } from './safetensors.js';

/** The key of the metadata that holds a file's checksum. Another algorithm must take another key. */
export const CHECKSUM_KEY = 'vtg.crc32';

const byName = <T>(named: Readonly<Record<string, T>>): [string, T][] =>
  Object.entries(named).sort(([a], [b]) => (a < b ? -1 : 1));

/** It covers the contents and not their layout, so it holds when another program saves the same file again. */
function checksumOf({ arrays, metadata: { [CHECKSUM_KEY]: _, ...metadata } }: Safetensors): string {
  const sorted = byName(arrays);
  const outline = JSON.stringify([byName(metadata), sorted.map(([name, { shape }]) => [name, shape])]);
  let crc = CRC32.buf(new TextEncoder().encode(outline));
  for (const [, { values }] of sorted)
    crc = CRC32.buf(new Uint8Array(values.buffer, values.byteOffset, values.byteLength), crc);
  return (crc >>> 0).toString(16).padStart(8, '0');
}

/**
 * The metadata of a safetensors file, with a checksum of it and of the arrays added. `openFeatures` verifies it.
 */
export function withChecksum(
  arrays: Safetensors['arrays'],
  metadata: Safetensors['metadata'] = {},
): Safetensors['metadata'] {
  return { ...metadata, [CHECKSUM_KEY]: checksumOf({ arrays, metadata }) };
}

/**
 * Throws `DAMAGED` if a file's contents do not match the checksum from {@link withChecksum}. A file with none passes.
 *
 * @param name - What the message calls the file.
 */
export function expectIntact(file: Safetensors, name = 'file'): void {
  const stored = file.metadata[CHECKSUM_KEY];
  if (stored !== undefined && stored !== checksumOf(file))
    throw new VtgError('DAMAGED', `the ${name} is damaged: its contents do not match its checksum.`);
}
