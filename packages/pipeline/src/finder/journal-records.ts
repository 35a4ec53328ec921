import { decodeVersioned, type VersionedFormat } from '@vtg/core/internal';
import type { z } from 'zod';
import type { Journal } from './contracts.js';

type Decoded<Schema extends z.ZodType> = ReturnType<typeof decodeVersioned<Schema>>;

/** A journal's records, oldest first. It passes over those that are torn. */
export async function* recordsOf<Schema extends z.ZodType>(
  journal: Journal | undefined,
  format: VersionedFormat<Schema>,
): AsyncGenerator<Decoded<Schema>> {
  for await (const bytes of journal?.read() ?? []) {
    let record: Decoded<Schema>;
    try {
      record = decodeVersioned(format, bytes);
    } catch {
      continue;
    }
    yield record;
  }
}
