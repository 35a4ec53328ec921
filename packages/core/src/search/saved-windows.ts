import { VtgError } from '@vtg/metrics';

// What the indexes of a video's windows saved: a line of text with the format's version and each one's length, and then
// their bytes, which have their own checksums.

const MARK = 'vtg.windows 1 ';

export function joinSaved(windows: readonly Uint8Array[]): Uint8Array {
  const parts = [new TextEncoder().encode(`${MARK}${windows.map(({ length }) => length)}\n`), ...windows];
  const bytes = new Uint8Array(parts.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const part of parts) {
    bytes.set(part, at);
    at += part.length;
  }
  return bytes;
}

/** Gives `undefined` for bytes that were saved of a video as a whole. */
export function splitSaved(bytes: Uint8Array, count: number): Uint8Array[] | undefined {
  const decoder = new TextDecoder();
  if (decoder.decode(bytes.subarray(0, MARK.length)) !== MARK) return undefined;
  let at = bytes.indexOf('\n'.charCodeAt(0)) + 1;
  const lengths = decoder.decode(bytes.subarray(MARK.length, at)).split(',').map(Number);
  if (lengths.reduce((sum, length) => sum + length, at) !== bytes.length)
    throw new VtgError('DAMAGED', 'the saved index is damaged or cut off. Index the video again.');
  if (lengths.length !== count)
    throw new VtgError('MISMATCH', 'the saved index is of another video, or another model. Index the video again.');
  return lengths.map((length) => {
    at += length;
    return bytes.subarray(at - length, at);
  });
}
