import { createHash } from 'node:crypto';
import { mkdir, readdir, rm, stat, statfs } from 'node:fs/promises';
import { join } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { VtgError } from '@vtg/metrics';
import { replace } from '../../hub/node/small-file.js';
import type { CopyRequest } from '../machine.js';
import type { Samples } from '../sample.js';
import { readCopyFile, writeCopyFile } from './copy-file.js';
import { type CopyLayout, copyLayouts } from './copy-layout.js';

/** Raise it when the layout of a copy's files changes. */
const FOLDER = 'weights-1';

/** Fewer bytes are converted about as quickly as a copy is opened. */
const LEAST_BYTES = 2 ** 20;

/** A copy only saves time, so it leaves the disk this much room for what matters more. */
const SPARE_BYTES = 2 ** 28;

/** A draft that nothing was written to for this long is that of a process which was killed. */
const ABANDONED_MS = 600_000;

/** Whether an error is the system's own, about the cache. Those of the model's files come as a `VtgError`. */
const isSystemError = (error: unknown): error is NodeJS.ErrnoException => Boolean(Object(error).syscall);

/** The folder of the cache that keeps networks in the types that they run in. */
export class ConvertedCopies {
  private readonly folder: string;

  /** @param fileBytes - In place of the usual size of a copy's files. */
  constructor(
    cache: string,
    private readonly onWarning?: (message: string) => void,
    private readonly fileBytes?: number,
  ) {
    this.folder = join(cache, FOLDER);
  }

  /** See `Machine.fillFromCopy`. */
  async fill(request: CopyRequest): Promise<Samples | undefined> {
    // Float32 is read from the model's own files as quickly as from a copy.
    const roundedBytes = request.slots.reduce((sum, { dtype, bytes }) => sum + (dtype === 'f32' ? 0 : bytes), 0);
    if (roundedBytes < LEAST_BYTES) return undefined;
    await this.removeAbandonedDrafts();
    const hashes = await request.hashes();
    // The packing's version is in a file's seal and not in its name, so that a new copy takes a stale one's place.
    const stem = `${request.name}-${createHash('sha256').update(hashes.join()).digest('hex').slice(0, 16)}`;
    const layouts = copyLayouts(request.slots, hashes, this.fileBytes);
    const samples: Samples = new Map();
    for (const [at, layout] of layouts.entries()) {
      const path = join(this.folder, `${stem}-${at + 1}.bin`);
      let found = await this.read(path, layout);
      if (!found) {
        if (!(await request.converter()).rounds) return undefined;
        const lacking = layouts.slice(at).reduce((sum, { size }) => sum + size, 0);
        const fault = await this.write(path, layout, lacking, request, hashes);
        // Even after a fault, another process may have put the file there.
        found = await this.read(path, layout);
        if (!found) return this.giveUp(fault);
      }
      for (const entry of found) samples.set(...entry);
    }
    return samples;
  }

  private read(path: string, layout: CopyLayout): Promise<Samples | undefined> {
    return readCopyFile(path, layout).catch((error) => (isSystemError(error) ? undefined : Promise.reject(error)));
  }

  /**
   * Makes a file under another name and moves it into place, so a process that has mapped the old one keeps that.
   *
   * @param lacking - The bytes of this file and of those after it.
   * @returns Why the cache did not take it, if it did not.
   */
  private async write(
    path: string,
    layout: CopyLayout,
    lacking: number,
    request: CopyRequest,
    hashes: readonly string[],
  ): Promise<string | undefined> {
    const converter = await request.converter();
    try {
      await mkdir(this.folder, { recursive: true });
      const disk = await statfs(this.folder).catch(() => undefined);
      // A file system that does not know its size reports no blocks.
      if (disk?.blocks && disk.bavail * disk.bsize < lacking + SPARE_BYTES)
        return `the disk has too little room for ${Math.ceil(lacking / 1e6)} MB`;
      await replace(path, async (draft) => {
        await writeCopyFile(draft, layout, converter);
        if ((await request.hashes()).join() !== hashes.join())
          throw new VtgError('MODEL_UNAVAILABLE', 'its weights changed while they were being read.');
      });
      return undefined;
    } catch (error) {
      if (!isSystemError(error)) throw error;
      return getSystemErrorMap().get(error.errno ?? 0)?.[1] ?? error.message;
    }
  }

  private giveUp(fault = 'it cannot be read back'): undefined {
    this.onWarning?.(`A model is converted at every start, as its copy cannot be kept in ${this.folder}: ${fault}.`);
  }

  private async removeAbandonedDrafts(): Promise<void> {
    for (const name of await readdir(this.folder).catch(() => [])) {
      if (!/\.bin\.[\da-f]{8}\.tmp$/.test(name)) continue;
      const path = join(this.folder, name);
      await stat(path)
        .then(({ mtimeMs }) => (Date.now() - mtimeMs > ABANDONED_MS ? rm(path) : undefined))
        .catch(() => undefined);
    }
  }
}
