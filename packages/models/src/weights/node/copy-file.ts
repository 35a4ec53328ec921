import { type FileHandle, open } from 'node:fs/promises';
import { weightMemory } from '@vtg/core/internal';
import type { Converter } from '../converter.js';
import type { Samples } from '../sample.js';
import { type CopyLayout, SEAL_BYTES, sealOf } from './copy-layout.js';

/** One call of the system takes under 2 GB, and may do less than it was asked. */
const MOST_BYTES_PER_CALL = 2 ** 30;

async function transfer(file: FileHandle, way: 'read' | 'write', bytes: Uint8Array, position: number): Promise<void> {
  for (let done = 0; done < bytes.length; ) {
    const part = [bytes, done, Math.min(bytes.length - done, MOST_BYTES_PER_CALL), position + done] as const;
    const count = way === 'read' ? (await file.read(...part)).bytesRead : (await file.write(...part)).bytesWritten;
    if (count === 0) throw Object.assign(new Error(`the ${way} ended early`), { code: 'EIO', syscall: way });
    done += count;
  }
}

/** Writes a new file of a copy, part by part, and waits for the disk. */
export async function writeCopyFile(path: string, layout: CopyLayout, converter: Converter): Promise<void> {
  const file = await open(path, 'wx');
  try {
    const head = new Uint8Array(layout.headEnd);
    for (const { slot, start, sample } of layout.places) {
      const values = await converter.convert(slot, (part, offset) =>
        slot.isStored ? transfer(file, 'write', part, start + offset) : head.set(part, start + offset),
      );
      new Float32Array(head.buffer, sample.start).set(values);
    }
    const seal = sealOf(layout, head);
    head.set(seal);
    await transfer(file, 'write', head, 0);
    await transfer(file, 'write', seal, layout.size - SEAL_BYTES);
    await file.sync();
  } finally {
    await file.close();
  }
}

/** A file that stays the same while it is read, even if another process replaces it. */
interface OpenedFile {
  readonly size: number;
  /** In new memory. */
  copy(start: number, length: number): Promise<Uint8Array<ArrayBuffer>>;
  /** In memory that a stored weight can take over. */
  matrix(start: number, length: number): Promise<Uint8Array>;
  close?(): Promise<void>;
}

function mapped(path: string): OpenedFile | undefined {
  let bytes: Uint8Array | undefined;
  try {
    bytes = weightMemory().map?.(path);
  } catch {
    // Some file systems cannot map. Any other fault shows again when the file is read.
  }
  if (!bytes) return undefined;
  const view = bytes.subarray.bind(bytes);
  return {
    size: bytes.length,
    copy: async (start, length) => new Uint8Array(view(start, start + length)),
    matrix: async (start, length) => view(start, start + length),
  };
}

async function opened(path: string): Promise<OpenedFile> {
  const file = await open(path);
  const into = <Bytes extends Uint8Array>(bytes: Bytes, start: number): Promise<Bytes> =>
    transfer(file, 'read', bytes, start).then(() => bytes);
  return {
    size: (await file.stat()).size,
    copy: (start, length) => into(new Uint8Array(length), start),
    matrix: (start, length) => into(weightMemory().allocate(length), start),
    close: () => file.close(),
  };
}

/** A file's bytes up to the end of its head, unless it is cut off, damaged or stale. */
async function soundHead(file: OpenedFile, layout: CopyLayout): Promise<Uint8Array<ArrayBuffer> | undefined> {
  if (file.size !== layout.size) return undefined;
  const head = await file.copy(0, layout.headEnd);
  const seals = [head.subarray(0, SEAL_BYTES), await file.copy(layout.size - SEAL_BYTES, SEAL_BYTES)];
  const seal = sealOf(layout, head);
  return seals.every((found) => seal.equals(found)) ? head : undefined;
}

/** Fills the slots of one file of a copy. Gives their samples, or nothing if the file is not sound. */
export async function readCopyFile(path: string, layout: CopyLayout): Promise<Samples | undefined> {
  const plain = await opened(path);
  try {
    // Windows cannot replace a mapped file, so only a sound one is mapped. By then another may have taken its place.
    const checked = await soundHead(plain, layout);
    const file = (checked && mapped(path)) ?? plain;
    const head = file === plain ? checked : await soundHead(file, layout);
    if (!head) return undefined;
    for (const { slot, start } of layout.places)
      slot.fill(slot.isStored ? await file.matrix(start, slot.bytes) : head.subarray(start, start + slot.bytes));
    return new Map(
      layout.places.map(({ slot, sample }) => [slot.path, new Float32Array(head.buffer, sample.start, sample.count)]),
    );
  } finally {
    await plain.close?.();
  }
}
