import { createSHA1, createSHA256 } from 'hash-wasm';
import { gitHeader, isSha256, type RemoteFile } from '../remote-file.js';

/** Hashes a file as it arrives. The browser's own `crypto.subtle` would need all of it in memory. */
export interface Hasher {
  update(bytes: Uint8Array): void;
  /** The SHA-256, and whether the bytes have the hash that the server stated, if it stated one. */
  finish(): { sha256: string; isSound: boolean };
}

export async function createHasher({ hash, size }: RemoteFile): Promise<Hasher> {
  const sha = await createSHA256();
  const git = hash && !isSha256(hash) && size !== undefined ? (await createSHA1()).update(gitHeader(size)) : undefined;
  return {
    update(bytes) {
      sha.update(bytes);
      git?.update(bytes);
    },
    finish() {
      const sha256 = sha.digest();
      return { sha256, isSound: isSha256(hash) ? sha256 === hash : !git || git.digest() === hash };
    },
  };
}
