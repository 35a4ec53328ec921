import { type Annotation, type QueryId, VtgError } from '@vtg/metrics';
import type { EncodedText, TextEncoder } from '../encoder-contracts.js';
import { naming } from '../validate.js';
import { sha256 } from './sha256.js';
import { tokenize } from './tokens.js';

// Token features are found by query ID, and do not say what sentence they were made from. So a reworded query, or another
// file that counts its queries from 0, would silently get the wrong ones. What is known of them is kept as digests: of
// the ID with the vectors, which holds wherever the files move, and of the sentence that they were first used for. That
// one covers the vectors too, so that whoever gets a checkpoint cannot test guesses at its training sentences.

/** Throws if these token features are known to be another sentence's, and otherwise adds them to `known`. */
export async function expectSameSentence(
  known: Record<string, string>,
  id: QueryId | undefined,
  query: string,
  { values }: EncodedText,
): Promise<void> {
  const key = (await sha256([`${id}\n`, values])).slice(0, 16);
  const sentence = (await sha256([tokenize(query).join(' '), values])).slice(0, 8);
  known[key] ??= sentence;
  if (known[key] === sentence) return;
  throw new VtgError(
    'MISMATCH',
    `qid ${JSON.stringify(id)} is also the ID of another sentence, whose token features it would get. A new or reworded query needs token features of its own.`,
  );
}

/**
 * Checks that no query would get the token features of another sentence.
 *
 * @param known - What an earlier call gave, or a card's `text.sentences`.
 * @returns `known` with digests of these queries, or `undefined` for an encoder that reads the sentences themselves.
 */
export async function checkSentences(
  queries: readonly Annotation[],
  text: TextEncoder,
  known: Readonly<Record<string, string>> = {},
): Promise<Record<string, string> | undefined> {
  if (!text.precomputed) return undefined;
  const all = { ...known };
  for (const { id, query, origin } of queries)
    await naming(origin, async () => expectSameSentence(all, id, query, (await text.encode([query], [id]))[0]));
  return all;
}
