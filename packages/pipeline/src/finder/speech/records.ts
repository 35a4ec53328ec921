// A transcript as the records of a journal, so that one file serves both to resume it and to keep it.
import { encodeVersioned, type VersionedFormat } from '@vtg/core/internal';
import { z } from 'zod';
import type { Journal } from '../contracts.js';
import { recordsOf } from '../journal-records.js';

const schema = z.object({
  from: z.number(),
  until: z.number(),
  cues: z.array(z.object({ start: z.number(), end: z.number(), text: z.string(), language: z.string().optional() })),
  language: z.string().optional(),
  warnings: z.array(z.string()),
  isLast: z.boolean(),
});

const FORMAT: VersionedFormat<typeof schema> = { name: 'transcript', key: 'vtg.transcript', version: 1, schema };

/** What is said from one time until another, in seconds, and the flaws that the sound has had so far. */
export type Stretch = z.output<typeof schema>;

export const NOTHING_YET: Stretch = { from: 0, until: 0, cues: [], warnings: [], isLast: false };

export const encodeStretch = (stretch: Stretch): Uint8Array => encodeVersioned(FORMAT, stretch, {});

export const joined = (first: Stretch, next: Stretch): Stretch => ({
  ...next,
  from: first.from,
  cues: [...first.cues, ...next.cues],
});

/** All that a journal has, from the start up to a gap. It passes over torn records, and those of a second writer. */
export async function restoreTranscript(journal?: Journal): Promise<Stretch> {
  let known = NOTHING_YET;
  for await (const { document: next } of recordsOf(journal, FORMAT))
    if (next.from === known.until && !known.isLast) known = joined(known, next);
  return known;
}
