import type { FileSource } from '../contracts.js';

const CHUNK_BYTES = 2 ** 22;
const BUCKETS = 2 ** 20;
const TAB = 9;
const NEWLINE = 10;
const SPACE = 32;

/** FNV-1a of the first word's bytes, with ASCII letters in lower case. */
function hashWord(bytes: Uint8Array, start: number): number {
  let [hash, at] = [0x811c9dc5, start];
  while (bytes[at] === SPACE || bytes[at] === TAB) at++;
  for (; bytes[at] > SPACE; at++) hash = Math.imul(hash ^ (bytes[at] | 0x20), 0x01000193);
  return hash >> 2; // Small enough for the engine to store it unboxed.
}

/** Finds the lines of a huge text file by their first word. It keeps three numbers a line, and no text. */
export class LineIndex {
  /** Where each line starts, and then where the file ends. */
  private readonly starts: number[] = [];
  private readonly hashes: number[] = [];
  /** Chains the lines of one bucket, from the last to the first. */
  private readonly previous: number[] = [];
  private readonly lastInBucket = new Int32Array(BUCKETS).fill(-1);

  private constructor(
    private readonly source: FileSource,
    private readonly name: string,
  ) {}

  /** Streams the file once. */
  static async build(source: FileSource, name: string): Promise<LineIndex> {
    const index = new LineIndex(source, name);
    const size = await source.size(name);
    for (let offset = 0; offset < size; ) {
      const chunk = await source.read(name, { start: offset, end: Math.min(offset + CHUNK_BYTES, size) });
      // A line that the chunk cuts off is read again with the next one.
      const whole = offset + chunk.length === size ? chunk.length : chunk.lastIndexOf(NEWLINE) + 1;
      if (whole === 0) throw new Error(`line ${index.count + 1} is longer than ${CHUNK_BYTES / 2 ** 20} MB.`);
      const hasByteOrderMark = offset === 0 && chunk[0] === 0xef && chunk[1] === 0xbb && chunk[2] === 0xbf;
      for (let at = hasByteOrderMark ? 3 : 0; at < whole; at = chunk.indexOf(NEWLINE, at) + 1 || whole) {
        index.add(offset + at, hashWord(chunk, at));
      }
      offset += whole;
    }
    index.starts.push(size);
    return index;
  }

  get count(): number {
    return this.hashes.length;
  }

  /** The lines, counted from 0 and in order, that may start with `word` in some letter case. */
  candidates(word: string): number[] {
    const hash = hashWord(new TextEncoder().encode(word), 0);
    const lines: number[] = [];
    for (let line = this.lastInBucket[hash & (BUCKETS - 1)]; line >= 0; line = this.previous[line]) {
      if (this.hashes[line] === hash) lines.push(line);
    }
    return lines.reverse();
  }

  async read(line: number): Promise<string> {
    const range = { start: this.starts[line], end: this.starts[line + 1] };
    return new TextDecoder().decode(await this.source.read(this.name, range));
  }

  private add(start: number, hash: number): void {
    this.previous.push(this.lastInBucket[hash & (BUCKETS - 1)]);
    this.lastInBucket[hash & (BUCKETS - 1)] = this.count;
    this.starts.push(start);
    this.hashes.push(hash);
  }
}
