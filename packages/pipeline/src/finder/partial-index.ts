import type { Vectors } from '@vtg/core';
import { encodeVersioned, type VersionedFormat } from '@vtg/core/internal';
import { z } from 'zod';
import type { Journal } from './contracts.js';
import type { Thumbnail } from './frame-change.js';
import { recordsOf } from './journal-records.js';

/** Where indexing stood after a batch: all that it needs to go on as if it had never stopped. */
export interface Bookmark {
  /** How many steps have their vectors. */
  readonly done: number;
  /** The CRC-32 of the last of their frames. */
  readonly checksum: number;
  /** Whether the decoder has warned of a flaw. */
  readonly isFlawed: boolean;
  /** The last frame that was encoded, if the frames after it were skipped. */
  readonly reference?: Thumbnail;
}

const schema = z.object({ from: z.int().nonnegative(), checksum: z.int(), isFlawed: z.boolean() });

const FORMAT: VersionedFormat<typeof schema> = {
  name: 'partial index',
  key: 'vtg.partial',
  version: 1,
  schema,
};

/** A journal's record: the vectors from the step `from` up to a bookmark. */
export function encodeRecord({ values, dim }: Vectors, from: number, bookmark: Bookmark, isHalf = false): Uint8Array {
  const { done, checksum, isFlawed, reference } = bookmark;
  return encodeVersioned(
    FORMAT,
    { from, checksum, isFlawed },
    {
      vectors: { shape: [done - from, dim], values: values.subarray(from * dim, done * dim) },
      ...(reference && { reference: { shape: [reference.length], values: reference } }),
    },
    isHalf ? ['vectors'] : [],
  );
}

/**
 * Fills in the vectors that a journal has, from the first step up to a gap, and gives the last bookmark. It passes over a
 * record that is torn, and one that another process wrote as well.
 */
export async function restore(journal: Journal, { values, steps, dim }: Vectors): Promise<Bookmark | undefined> {
  let bookmark: Bookmark | undefined;
  for await (const record of recordsOf(journal, FORMAT)) {
    if (record.document.from !== (bookmark?.done ?? 0)) continue;
    const { from, checksum, isFlawed } = record.document;
    const { vectors, reference } = record.arrays;
    if (vectors?.shape[1] !== dim || from + vectors.shape[0] >= steps) continue;
    values.set(vectors.values, from * dim);
    bookmark = { done: from + vectors.shape[0], checksum, isFlawed, reference: reference?.values };
  }
  return bookmark;
}
