// h5wasm tells only how many bytes a float has, and float16 and bfloat16 both have two. So the layout is read from the
// dataset's object header: "HDF5 File Format Specification", sections IV.A.1 and IV.A.2.
import type { FileSource } from '../contracts.js';
import type { FloatType } from '../io/floats.js';

const SIGNATURE = '\x89HDF\r\n\x1a\n';
const [DATATYPE, CONTINUATION] = [0x03, 0x10];
/** A message's flag that says that its body is only a pointer. */
const SHARED = 0b10;
/** By the place and size of the exponent, the place and size of the mantissa, and the exponent's bias. */
const LAYOUTS = new Map<string, FloatType>([
  ['10,5,0,10,15', 'float16'],
  ['7,8,0,7,127', 'bfloat16'],
  ['23,8,0,23,127', 'float32'],
  ['52,11,0,52,1023', 'float64'],
]);

/** Reads bytes at an address of the file. */
type Read = (address: number, length: number) => Promise<Buffer>;

interface Message {
  readonly type: number;
  readonly flags: number;
  readonly body: Buffer;
}

const uint64 = (bytes: Buffer, at: number): number => Number(bytes.readBigUInt64LE(at));

/** Addresses count from the superblock, which may follow a user block of 512, 1024, 2048... bytes. */
async function readerOf(source: FileSource, file: string): Promise<Read> {
  const size = await source.size(file);
  let base = 0;
  const read: Read = async (address, length) => {
    const start = Math.min(base + address, size);
    return Buffer.from(await source.read(file, { start, end: Math.min(start + length, size) }));
  };
  while (base < size && (await read(0, 8)).toString('latin1') !== SIGNATURE) base = Math.max(512, 2 * base);
  return read;
}

/** The messages of an object header of version 1 or 2. */
async function* messagesAt(read: Read, address: number): AsyncGenerator<Message> {
  const prefix = await read(address, 40);
  const isV2 = prefix.toString('latin1', 0, 4) === 'OHDR';
  const has = (flag: number): boolean => isV2 && (prefix[5] & flag) !== 0;
  const sizeAt = 6 + (has(0x20) ? 16 : 0) + (has(0x10) ? 4 : 0); // After the optional times and attribute limits.
  const sizeWidth = 2 ** (prefix[5] & 0b11);
  const headLength = isV2 ? 4 + (has(0x04) ? 2 : 0) : 8;
  const [typeWidth, margin] = isV2 ? [1, 4] : [2, 0]; // A later v2 chunk has a signature and a checksum.
  const chunks = new Map([
    isV2
      ? [address + sizeAt + sizeWidth, prefix.readUIntLE(sizeAt, Math.min(sizeWidth, 6))]
      : [address + 16, prefix.readUInt32LE(8)],
  ]);
  for (const [start, length] of chunks) {
    const chunk = await read(start, length);
    for (let at = 0; at + headLength <= chunk.length; ) {
      const [type, size] = [chunk.readUIntLE(at, typeWidth), chunk.readUInt16LE(at + typeWidth)];
      const body = chunk.subarray(at + headLength, at + headLength + size);
      if (type === CONTINUATION) chunks.set(uint64(body, 0) + margin, uint64(body, 8) - 2 * margin);
      yield { type, flags: chunk[at + typeWidth + 2], body };
      at += headLength + size;
    }
  }
}

async function datatypeAt(read: Read, address: number): Promise<Message | undefined> {
  for await (const message of messagesAt(read, address)) if (message.type === DATATYPE) return message;
}

/**
 * How a dataset of floats is stored, or `undefined` for any layout but the four known ones.
 *
 * @param reference - The dataset's object reference, which is the address of its header.
 */
export async function storedFloatType(
  source: FileSource,
  file: string,
  reference: ArrayLike<number>,
): Promise<FloatType | undefined> {
  const read = await readerOf(source, file);
  let message = await datatypeAt(read, uint64(Buffer.from(Uint8Array.from(reference)), 0));
  // A named type has a header of its own. In a shared message of version 2 or 3, a second byte of 2 says so.
  if (message && message.flags & SHARED) {
    message = message.body[1] === 2 ? await datatypeAt(read, uint64(message.body, 2)) : undefined;
  }
  return message && LAYOUTS.get([...message.body.subarray(12, 16), message.body.readUInt32LE(16)].join());
}
