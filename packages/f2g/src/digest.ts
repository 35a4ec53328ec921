/** SHA-256 of some arrays and settings, in hexadecimal. */
export async function digestOf(settings: unknown, arrays: readonly Float32Array[]): Promise<string> {
  const bytes = await new Blob([JSON.stringify(settings), ...(arrays as Float32Array<ArrayBuffer>[])]).arrayBuffer();
  const digest = new Uint8Array(await crypto.subtle.digest('SHA-256', bytes));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, '0')).join('');
}
