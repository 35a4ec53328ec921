import { createHash } from 'node:crypto';
import type { Annotation } from '@vtg/metrics';

// Token features are found by query ID alone. Files that each count their queries from 0 would silently share them.

/** A digest of each query's text, by ID. */
export function textDigests(queries: readonly Annotation[]): Record<string, string> {
  const digest = (query: string): string => createHash('sha256').update(query).digest('hex').slice(0, 8);
  return Object.fromEntries(queries.map(({ id, query }) => [id, digest(query)]));
}

/** Throws if a query has the ID of a training query, but another text. */
export function expectOwnIds(queries: readonly Annotation[], training: Readonly<Record<string, string>> = {}): void {
  const own = textDigests(queries);
  const clash = queries.find(({ id }) => Object.hasOwn(training, id) && training[id] !== own[id]);
  if (!clash) return;
  throw new Error(
    `${clash.origin}: qid ${JSON.stringify(clash.id)} is also the ID of another sentence in the training file, whose token features it would get. Give the queries IDs of their own.`,
  );
}
