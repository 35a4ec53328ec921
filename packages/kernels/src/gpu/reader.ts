import type { BufferPool } from './buffer-pool.js';
import type { Commands } from './commands.js';
import type { Faults } from './faults.js';

/** The least size of a buffer that the host maps. Small reads share one. */
const SHARED_BYTES = 2 ** 16;

/** The bytes at the start of a trip's buffer that hold its number. */
const STAMP_BYTES = 4;

const stampOf = (bytes: ArrayBuffer): number => new Uint32Array(bytes, 0, 1)[0];

/** One journey of values from the device to the host. */
interface Trip {
  readonly buffer: GPUBuffer;
  readonly capacity: number;
  readonly arrived: Promise<ArrayBuffer>;
  filled: number;
}

/** Reads from the device. The reads that are asked for together, as in a `Promise.all`, make one trip. */
export class Reader {
  private boarding?: Trip;
  private trips = 0;

  constructor(
    private readonly commands: Commands,
    private readonly pool: BufferPool,
    private readonly faults: Faults,
  ) {}

  /** The copy is recorded at once, so the source may be freed before the bytes arrive. */
  async read(source: Required<GPUBufferBinding>): Promise<ArrayBuffer> {
    this.faults.throwIfAny();
    const { boarding } = this;
    const trip = boarding && boarding.filled + source.size <= boarding.capacity ? boarding : this.open(source.size);
    const start = trip.filled;
    trip.filled += source.size;
    this.commands.copy(source, trip.buffer, start);
    return (await trip.arrived).slice(start, start + source.size);
  }

  /** Reads at once, through `buffer`, whose bytes `fetch` gives. It cannot wait for the device's errors, and checks only the stamp. */
  readNow(source: Required<GPUBufferBinding>, buffer: GPUBuffer, fetch: () => ArrayBuffer): ArrayBuffer {
    this.faults.throwIfAny();
    this.commands.copy(source, buffer, STAMP_BYTES);
    const stamp = this.stamp(buffer);
    const bytes = fetch();
    if (stampOf(bytes) !== stamp)
      this.faults.note('SETUP', 'a synchronous read did not arrive. Use data() or array().');
    this.faults.throwIfAny();
    return bytes.slice(STAMP_BYTES, STAMP_BYTES + source.size);
  }

  /** A device that drops its work leaves a buffer as it was. Only one that does the work writes this new number. */
  private stamp(buffer: GPUBuffer): number {
    this.commands.copy(this.commands.stage([Uint32Array.of(++this.trips)])[0], buffer, 0);
    return this.trips;
  }

  private open(bytes: number): Trip {
    const capacity = Math.max(SHARED_BYTES, STAMP_BYTES + bytes);
    const buffer = this.pool.acquireBuffer(capacity, GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST);
    const trip: Trip = {
      buffer,
      capacity,
      filled: STAMP_BYTES,
      arrived: Promise.resolve().then(() => this.travel(trip)),
    };
    this.boarding = trip;
    return trip;
  }

  private async travel({ buffer, filled }: Trip): Promise<ArrayBuffer> {
    const { commands, faults } = this;
    this.boarding = undefined;
    const stamp = this.stamp(buffer);
    commands.submit();
    const [mapping] = await Promise.allSettled([buffer.mapAsync(GPUMapMode.READ, 0, filled), faults.check()]);
    try {
      if (mapping.status === 'rejected') throw mapping.reason;
      const bytes = buffer.getMappedRange(0, filled).slice(0);
      buffer.unmap();
      if (stampOf(bytes) !== stamp) throw new Error('it did not run the commands.');
      if (!faults.first) return bytes;
    } catch (error) {
      await faults.noteFailedRead((error as Error).message);
    } finally {
      this.pool.releaseBuffer(buffer);
    }
    throw faults.first;
  }
}
