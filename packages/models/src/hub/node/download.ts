import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { open, rm, stat, statfs } from 'node:fs/promises';
import { checkStart, fetchBytes, type RemoteFile, START_BYTES, wrongBytes } from '../remote-file.js';
import { pause, type Server } from '../server.js';
import { hashFile, kindOf } from './file-hashes.js';
import { claimPartial, releasePartial } from './partial-file.js';

const POLL_SECONDS = 0.1;

/** One file's download. */
export interface Download {
  readonly server: Server;
  readonly file: RemoteFile;
  /** Where the bytes are gathered. */
  readonly folder: string;
  readonly signal?: AbortSignal;
  onBytes(bytes: number): void;
  /** Whether another download has brought the file meanwhile. */
  isHere(): Promise<boolean>;
  /** Moves the checked bytes to their place. */
  keep(path: string, hash: string): Promise<void>;
}

async function expectRoom(folder: string, bytes: number): Promise<void> {
  const disk = await statfs(folder).catch(() => undefined);
  // Some network disks state no size.
  if (disk?.blocks && disk.bavail * disk.bsize < bytes) throw Object.assign(new Error('ENOSPC'), { code: 'ENOSPC' });
}

/** Fetches what `path` lacks. Gives the file's first bytes. */
async function fill({ server, file, folder, signal, onBytes }: Download, path: string): Promise<Uint8Array> {
  const handle = await open(path, 'r+');
  try {
    // Old bytes are of use only if they are known to be of the same file.
    if (!file.hash && !file.version) await handle.truncate();
    let { size: position } = await handle.stat();
    await expectRoom(folder, (file.size ?? 0) - position);
    onBytes(position);
    if (position < (file.size ?? Infinity)) {
      for await (const chunk of fetchBytes(server, file, position, signal)) {
        for (let done = 0; done < chunk.length; )
          done += (await handle.write(chunk, done, chunk.length - done, position + done)).bytesWritten;
        position += chunk.length;
        if (position > (file.size ?? Infinity)) break;
        onBytes(position);
      }
    }
    await handle.sync();
    const { buffer, bytesRead } = await handle.read(new Uint8Array(START_BYTES), 0, START_BYTES, 0);
    return buffer.subarray(0, bytesRead);
  } finally {
    await handle.close();
  }
}

/** Completes and checks a download. Bytes that fail the check are deleted. Gives whether they passed. */
async function complete(download: Download, path: string): Promise<boolean> {
  const { server, file, signal } = download;
  const start = await fill(download, path);
  const hash = await hashFile(path, kindOf(file.hash), signal);
  const { size } = await stat(path);
  try {
    if (hash !== file.hash) checkStart(server, file.path, start);
    const isSound = file.hash ? hash === file.hash : size === (file.size ?? size);
    if (isSound) await download.keep(path, hash);
    return isSound;
  } finally {
    await rm(path, { force: true });
  }
}

/** Downloads a file, or waits for the process that is doing so. It goes on from where an earlier download stopped. */
export async function downloadFile(download: Download): Promise<void> {
  const { server, file, folder, signal } = download;
  const key = file.hash ?? createHash('sha256').update(`${file.url} ${file.size} ${file.version}`).digest('hex');
  // What an earlier download left may have been damaged, so wrong bytes get one more try.
  for (let wrong = 0; wrong < 2; ) {
    const claim = await claimPartial(folder, key);
    if (typeof claim === 'number') {
      download.onBytes(claim);
      await pause(POLL_SECONDS, signal);
      continue;
    }
    try {
      if (await download.isHere()) {
        await rm(claim, { force: true });
        return download.onBytes(file.size ?? 0);
      }
      if (await complete(download, claim)) return;
      wrong++;
    } catch (error) {
      // Another process took this download for a stalled one, and goes on with it.
      if ((error as NodeJS.ErrnoException).path === claim && (error as NodeJS.ErrnoException).code === 'ENOENT')
        continue;
      if (existsSync(claim)) await releasePartial(folder, key, claim);
      throw error;
    }
  }
  throw wrongBytes(server, file.path);
}
