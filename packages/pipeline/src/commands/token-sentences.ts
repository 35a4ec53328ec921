import { createHash } from 'node:crypto';
import { realpathSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { TextEncoder } from '@vtg/core';
import { checkSentences } from '@vtg/core/internal';
import { type Annotation, isVtgError, VtgError } from '@vtg/metrics';
import { cacheFolder } from '@vtg/models/node';
import { z } from 'zod';
import { writeWholeFile } from '../node/write-file.js';
import { notice } from './annotation-files.js';

const schema = z.object({ version: z.literal(1), sentences: z.record(z.string(), z.string()) });

const sha256 = (text: string): string => createHash('sha256').update(text).digest('hex');

/**
 * Throws if a query would get the token features of another sentence. A checkpoint knows the sentences of its own run.
 * For all others, such as a test set's, the cache remembers the one that each was first used for.
 *
 * @param trained - The card's `text.sentences`.
 */
export async function expectKnownSentences(
  queries: readonly Annotation[],
  text: TextEncoder,
  options: { readonly cache?: string },
  trained?: Readonly<Record<string, string>>,
): Promise<void> {
  if (!text.precomputed || text.location === undefined) return;
  const own = await checkSentences(queries, text, trained);
  const file = join(
    cacheFolder(options.cache),
    'sentences',
    `${sha256(realpathSync(text.location)).slice(0, 32)}.json`,
  );
  const known = await readFile(file, 'utf8')
    .then((json) => schema.parse(JSON.parse(json)).sentences)
    .catch((): Record<string, string> => ({}));
  if (Object.entries(own ?? {}).every(([key, sentence]) => known[key] === sentence)) return;
  const sentences = await checkSentences(queries, text, { ...known, ...trained }).catch((cause) => {
    if (!isVtgError(cause, 'MISMATCH')) throw cause;
    throw new VtgError('MISMATCH', `${cause.message} If the earlier wording was the wrong one, delete ${file}.`);
  });
  await writeWholeFile(file, JSON.stringify({ version: 1, sentences })).catch(({ message }: Error) =>
    notice(`${message} A later rewording of these queries will go unnoticed.`),
  );
}

/** The same check for a checkpoint of version 1, which has a digest of the text of some training queries, by ID. */
export function expectOwnIds(queries: readonly Annotation[], training: Readonly<Record<string, string>> = {}): void {
  const clash = queries.find(({ id, query }) => Object.hasOwn(training, id) && !sha256(query).startsWith(training[id]));
  if (!clash) return;
  throw new VtgError(
    'MISMATCH',
    `${clash.origin}: qid ${JSON.stringify(clash.id)} is also the ID of another sentence in the training file, whose token features it would get. Give the queries IDs of their own.`,
  );
}
