type Part = string | Float32Array | Uint8Array;

const bytesOf = (part: Part): Uint8Array =>
  typeof part === 'string'
    ? new TextEncoder().encode(part)
    : new Uint8Array(part.buffer, part.byteOffset, part.byteLength);

/** The SHA-256 of the parts one after another, in hexadecimal. */
export async function sha256(parts: readonly Part[]): Promise<string> {
  const pieces = parts.map(bytesOf);
  const joined = new Uint8Array(pieces.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const piece of pieces) {
    joined.set(piece, at);
    at += piece.length;
  }
  const digest = new Uint8Array(await crypto.subtle.digest('SHA-256', joined));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, '0')).join('');
}
