import type { Converter } from './converter.js';
import type { Samples } from './sample.js';
import type { Slot } from './slots.js';

/** A network that is to be filled from a converted copy. */
export interface CopyRequest {
  /** The network and its type, as part of a file's name. */
  readonly name: string;
  readonly slots: readonly Slot[];
  /** The SHA-256 of each of the model's files of weights. */
  hashes(): Promise<string[]>;
  /** Opens those files. It is called only if there is no sound copy. */
  converter(): Promise<Converter>;
}

/** What Node adds to the loading of a network. */
export interface Machine {
  /** The bytes of memory that the machine has, or that the process's container may use if those are fewer. */
  readonly memory: { readonly bytes: number; readonly owner: 'machine' | 'container' };
  /** Fills the slots from a copy in the cache, which it makes if need be. Gives nothing if no copy is, or can be, kept. */
  fillFromCopy(request: CopyRequest): Promise<Samples | undefined>;
}
