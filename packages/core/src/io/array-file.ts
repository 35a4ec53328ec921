import { VtgError } from '@vtg/metrics';
import type { FileSource } from '../contracts.js';
import type { HostArray } from '../nn/module.js';
import { CHECKSUM_KEY, expectIntact } from './checksum.js';
import { decodeFloats } from './floats.js';
import { decodeNpy } from './npy.js';
import { decodeSafetensors, type Entry, headerEnd, parseHeader } from './safetensors.js';

/** A file of named arrays, each read on demand. A name may have parts: `video/array`. */
export interface ArrayFile {
  readonly names: readonly string[];
  readonly metadata?: Readonly<Record<string, string>>;
  /** Gives `undefined` for an array of anything but floats. */
  read(name: string): Promise<HostArray | undefined>;
  close?(): void;
}

/** A safetensors file, whose arrays can also be read in parts, from its source. */
export interface SafetensorsFile extends ArrayFile {
  /** Where each array lies. */
  readonly entries: ReadonlyMap<string, Entry>;
}

export async function openNpy(source: FileSource, file: string): Promise<ArrayFile> {
  return { names: [''], read: async () => decodeNpy(await source.read(file)) };
}

/**
 * Reads the header of a safetensors file, and each array only when it is asked for. A file with a checksum of ours
 * is read whole, and verified.
 */
export async function openSafetensors(source: FileSource, file: string): Promise<SafetensorsFile> {
  const size = await source.size(file);
  const headerSize = headerEnd(await source.read(file, { start: 0, end: 9 }), size);
  const { entries, metadata } = parseHeader(await source.read(file, { start: 0, end: headerSize }), size);
  const whole = metadata[CHECKSUM_KEY] === undefined ? undefined : decodeSafetensors(await source.read(file));
  if (whole) expectIntact(whole);

  async function read(name: string): Promise<HostArray | undefined> {
    const entry = entries.get(name);
    if (!entry?.type) return undefined;
    if (whole) return whole.arrays[name];
    const { shape, type, start, end } = entry;
    return { shape, values: decodeFloats(await source.read(file, { start, end }), type) };
  }
  return { names: [...entries.keys()], metadata, entries, read };
}

export async function openNpz(source: FileSource, file: string): Promise<ArrayFile> {
  const { Reader, Uint8ArrayWriter, ZipReader } = await import('@zip.js/zip.js');
  const reader = Object.assign(new Reader(file), {
    size: await source.size(file),
    readUint8Array: (start: number, length: number) => source.read(file, { start, end: start + length }),
  });
  const damaged = (cause: Error): never => {
    throw new VtgError('BAD_INPUT', `the file is truncated, damaged or not a .npz file (${cause.message}).`, { cause });
  };
  const listed = await new ZipReader(reader, { useWebWorkers: false, checkSignature: true })
    .getEntries()
    .catch(damaged);
  const members = new Map(
    listed.flatMap((entry) =>
      !entry.directory && entry.filename.endsWith('.npy') ? [[entry.filename.slice(0, -4), entry]] : [],
    ),
  );
  return {
    names: [...members.keys()],
    async read(name) {
      const bytes = await members.get(name)?.getData(new Uint8ArrayWriter()).catch(damaged);
      return bytes && decodeNpy(bytes);
    },
  };
}
