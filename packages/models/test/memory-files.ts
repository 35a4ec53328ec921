import { toHex } from '../src/encoders/digest.js';

export const toBytes = (contents) =>
  contents instanceof Uint8Array
    ? contents
    : new TextEncoder().encode(typeof contents === 'string' ? contents : JSON.stringify(contents));

/** `ModelFiles` in memory. */
export function sourceOf(files) {
  const bytes = async (name) => (files[name] ? toBytes(files[name]) : Promise.reject(new Error('no such file.')));
  return {
    location: 'memory',
    has: async (name) => Boolean(files[name]),
    sha256: async (name) => toHex(await crypto.subtle.digest('SHA-256', await bytes(name))),
    download: async () => undefined,
    locate: (name) => name,
    size: async (name) => (await bytes(name)).length,
    read: async (name, range) => (await bytes(name)).subarray(range?.start, range?.end),
  };
}
