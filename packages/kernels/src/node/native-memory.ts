import { constants } from 'node:buffer';
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { toNamespacedPath } from 'node:path';
import { VtgError } from '@vtg/metrics';
import type { Addon } from './addon.js';

const ALIGNMENT = 64;

/** Node reads less than 2 GiB in one call. */
const READ_BYTES = 2 ** 30;

const megabytes = (bytes: number): string => `${Math.ceil(bytes / 2 ** 20)} MB`;

function checkLength(what: string, bytes: number): void {
  if (bytes <= constants.MAX_LENGTH) return;
  throw new VtgError(
    'TOO_LARGE',
    `${what} takes ${megabytes(bytes)}, but an array in this version of Node holds at most ${megabytes(constants.MAX_LENGTH)}.`,
  );
}

/** Aligned zeros. They lie in an ordinary buffer, so the garbage collector counts them, and every runtime allows them. */
export function allocateAligned(addon: Addon, bytes: number): Uint8Array {
  if (!Number.isInteger(bytes) || bytes < 0) throw new RangeError(`Cannot allocate ${bytes} bytes.`);
  checkLength('A weight', bytes);
  let buffer: ArrayBuffer;
  try {
    buffer = new ArrayBuffer(bytes + ALIGNMENT);
  } catch (cause) {
    throw new VtgError('TOO_LARGE', `There is no memory left for ${megabytes(bytes)} of weights.`, { cause });
  }
  const misalignment = addon.misalignment(new Uint8Array(buffer, 0, 1));
  return new Uint8Array(buffer, (ALIGNMENT - misalignment) % ALIGNMENT, bytes);
}

/** A file mapped into memory. It is read instead where the runtime (such as Electron) or the file system maps nothing. */
export function mapFile(addon: Addon, path: string): Uint8Array {
  const file = openSync(path, 'r');
  try {
    const { size } = fstatSync(file);
    checkLength(path, size);
    const mapped = addon.map(Buffer.from(`${toNamespacedPath(path)}\0`), size);
    if (mapped) return new Uint8Array(mapped);
    const bytes = allocateAligned(addon, size);
    let filled = 0;
    while (filled < size) {
      const count = readSync(file, bytes.subarray(filled, filled + READ_BYTES));
      if (count === 0) break;
      filled += count;
    }
    return bytes.subarray(0, filled);
  } finally {
    closeSync(file);
  }
}
