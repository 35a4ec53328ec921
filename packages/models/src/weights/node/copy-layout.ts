// A converted copy is one or more files, each of which is checked, mapped and made again on its own:
//
//   seal       64 bytes: "vtg.weights", and the SHA-256 of the file's key and its head
//   head       each weight's sample, and the values of the variables
//   matrices   the packed bytes of each stored weight
//   seal       again, which a file that was copied only in part lacks
//
// Everything starts at a multiple of 64 bytes. The file has no table of contents, since the network gives the layout.
// The matrices have no checksum: reading them all is what a mapping saves.

import { createHash } from 'node:crypto';
import { countOf, PACKING_VERSION } from '@vtg/core/internal';
import { samplingOf } from '../sample.js';
import type { Slot } from '../slots.js';

export const SEAL_BYTES = 64;

/** A file takes no further weight past this size. Node 20 maps up to 4 GiB, and some file systems hold no more. */
const FILE_BYTES = 2 ** 30;

const aligned = (bytes: number): number => 64 * Math.ceil(bytes / 64);

/** Where a weight's bytes start in its file, and where its sample lies. */
export interface Place {
  readonly slot: Slot;
  readonly start: number;
  readonly sample: { readonly start: number; readonly count: number };
}

/** The layout of one file. */
export interface CopyLayout {
  /** All that the file's bytes depend on. */
  readonly key: string;
  readonly places: readonly Place[];
  readonly headEnd: number;
  readonly size: number;
}

function layoutOf(slots: readonly Slot[], hashes: readonly string[]): CopyLayout {
  let end = SEAL_BYTES;
  const take = (bytes: number): number => {
    end += aligned(bytes);
    return end - aligned(bytes);
  };
  const inHead = slots.map((slot) => {
    const { count } = samplingOf(countOf(slot.shape));
    return { slot, sample: { start: take(4 * count), count }, start: slot.isStored ? undefined : take(slot.bytes) };
  });
  const headEnd = end;
  const places = inHead.map((place) => ({ ...place, start: place.start ?? take(place.slot.bytes) }));
  const weights = places.map(({ slot, start }) => [slot.path, slot.shape, slot.dtype, start]);
  return { key: JSON.stringify([PACKING_VERSION, hashes, weights]), places, headEnd, size: end + SEAL_BYTES };
}

/** @param hashes - The SHA-256 of each file that the weights come from. */
export function copyLayouts(slots: readonly Slot[], hashes: readonly string[], fileBytes = FILE_BYTES): CopyLayout[] {
  const groups: Slot[][] = [];
  let room = 0;
  for (const slot of slots) {
    if (slot.bytes > room) {
      groups.push([]);
      room = fileBytes;
    }
    groups[groups.length - 1].push(slot);
    room -= slot.bytes;
  }
  return groups.map((group) => layoutOf(group, hashes));
}

/** @param start - The file up to the end of its head. */
export function sealOf({ key }: CopyLayout, start: Uint8Array): Buffer {
  const digest = createHash('sha256').update(key).update(start.subarray(SEAL_BYTES)).digest();
  return Buffer.concat([Buffer.from('vtg.weights'.padEnd(SEAL_BYTES - digest.length)), digest]);
}
