import { ALIGNMENT, type Commands, roundUp } from './commands.js';

/** The pool holds at most this many times the most that was ever in use, and the spare bytes. */
const [MOST_OVER_PEAK, SPARE_BYTES] = [1.5, 2 ** 28];

interface Entry {
  readonly buffer: GPUBuffer;
  readonly size: number;
  /** The idle buffers of its kind, oldest first. */
  readonly shelf: Entry[];
  users: number;
  /** The submission that was being recorded when it was freed. */
  freedIn: number;
}

/** Four sizes to each doubling, so that batches of different lengths share buffers. */
const sizeClass = (bytes: number): number =>
  roundUp(Math.max(bytes, 1), Math.max(ALIGNMENT, 2 ** (Math.floor(Math.log2(bytes)) - 2)));

/**
 * Takes the place of tfjs's pool, whose method names it keeps. That one reuses a buffer only for the very same size, only
 * after a submission, and never lets one go.
 */
export class BufferPool {
  numBytesUsed = 0;
  numBytesAllocated = 0;
  private peak = 0;
  private readonly entries = new Map<GPUBuffer, Entry>();
  private readonly shelves = new Map<string, Entry[]>();
  /** Oldest first. */
  private readonly idle = new Set<Entry>();

  constructor(
    private readonly device: GPUDevice,
    private readonly commands: Commands,
    private readonly mostBytes: number,
  ) {}

  /** A buffer for commands to fill. They run in order, so it may be one that an earlier command still has to read. */
  acquireBuffer(bytes: number, usage: number): GPUBuffer {
    return this.acquire(bytes, usage, 'device', (shelf) => shelf.pop());
  }

  /** A buffer for the host to fill. Its write overtakes the commands that are being recorded, so none of them may use it. */
  acquireForUpload(bytes: number, usage: number): GPUBuffer {
    const { isEmpty, submissions } = this.commands;
    return this.acquire(bytes, usage, 'host', (shelf) =>
      isEmpty || shelf[0]?.freedIn < submissions ? shelf.shift() : undefined,
    );
  }

  /** Adds a user, who must release it too. */
  retain(buffer: GPUBuffer): void {
    (this.entries.get(buffer) as Entry).users++;
  }

  releaseBuffer(buffer: GPUBuffer): void {
    const entry = this.entries.get(buffer);
    if (!entry || --entry.users > 0) return;
    entry.freedIn = this.commands.submissions;
    entry.shelf.push(entry);
    this.idle.add(entry);
    this.numBytesUsed -= entry.size;
  }

  dispose(): void {
    for (const buffer of this.entries.keys()) buffer.destroy();
    for (const collection of [this.entries, this.shelves, this.idle]) collection.clear();
    this.numBytesUsed = this.numBytesAllocated = 0;
  }

  private acquire(
    bytes: number,
    usage: number,
    filler: string,
    take: (shelf: Entry[]) => Entry | undefined,
  ): GPUBuffer {
    const size = Math.max(bytes, Math.min(sizeClass(bytes), this.mostBytes));
    const kind = `${size} ${usage} ${filler}`;
    const shelf = this.shelves.get(kind) ?? [];
    this.shelves.set(kind, shelf);
    this.numBytesUsed += size;
    this.peak = Math.max(this.peak, this.numBytesUsed);
    const entry = take(shelf) ?? this.create(size, usage, shelf);
    this.idle.delete(entry);
    entry.users = 1;
    return entry.buffer;
  }

  private create(size: number, usage: number, shelf: Entry[]): Entry {
    this.numBytesAllocated += size;
    for (const oldest of this.idle) {
      if (this.numBytesAllocated <= MOST_OVER_PEAK * this.peak + SPARE_BYTES) break;
      this.destroy(oldest);
    }
    const entry = { buffer: this.device.createBuffer({ size, usage }), size, shelf, users: 0, freedIn: 0 };
    this.entries.set(entry.buffer, entry);
    return entry;
  }

  private destroy(entry: Entry): void {
    if (entry.freedIn === this.commands.submissions) this.commands.submit();
    entry.buffer.destroy();
    entry.shelf.splice(entry.shelf.indexOf(entry), 1);
    this.idle.delete(entry);
    this.entries.delete(entry.buffer);
    this.numBytesAllocated -= entry.size;
  }
}
