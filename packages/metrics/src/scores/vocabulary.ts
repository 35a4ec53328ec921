/** A word that no training query has. */
export interface UnseenWord {
  word: string;
  /** How often it occurs in the test queries. */
  count: number;
}

/** The runs of letters and digits in a text, in lower case. */
function wordsOf(text: string): string[] {
  const plain = text.normalize('NFKC').toLowerCase();
  return plain.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
}

function unseenIn(training: Iterable<string>): (query: string) => string[] {
  const known = new Set([...training].flatMap(wordsOf));
  return (query) => wordsOf(query).filter((word) => !known.has(word));
}

/** The words of `queries` that no training query has: the most frequent first, then in code order. */
export function unseenWords(queries: Iterable<string>, training: Iterable<string>): UnseenWord[] {
  const counts = new Map<string, number>();
  for (const word of [...queries].flatMap(unseenIn(training))) counts.set(word, (counts.get(word) ?? 0) + 1);
  const words = [...counts.keys()].sort().map((word) => ({ word, count: counts.get(word) as number }));
  return words.sort((a, b) => b.count - a.count);
}

/** Splits items into four lists: those whose query has 0, 1, 2, and 3 or more distinct words unseen in training. */
export function splitByUnseenWords<Item extends { query: string }>(
  items: Iterable<Item>,
  training: Iterable<string>,
): [Item[], Item[], Item[], Item[]] {
  const unseen = unseenIn(training);
  const groups: [Item[], Item[], Item[], Item[]] = [[], [], [], []];
  for (const item of items) groups[Math.min(3, new Set(unseen(item.query)).size)].push(item);
  return groups;
}
