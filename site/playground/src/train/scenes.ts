import type { Span } from '@vtg/metrics';

export const COLOURS = ['red', 'green', 'blue', 'yellow'] as const;
export const SHAPES = ['circle', 'square', 'triangle'] as const;

/** The only words that the model knows. */
export const WORDS: readonly string[] = [...COLOURS, ...SHAPES];

/** An event of a generated video: a coloured shape is in view. */
export interface Scene extends Span {
  readonly colour: (typeof COLOURS)[number];
  readonly shape: (typeof SHAPES)[number];
}

/** They change nothing in a query. */
const ARTICLES = ['a', 'an', 'the'];

/** A query's words without its articles. A known word's plural stands for that word. */
function wordsOf(query: string): string[] {
  const said = query.toLowerCase().match(/[^\s\p{P}]+/gu) ?? [];
  return said
    .filter((word) => !ARTICLES.includes(word))
    .map((word) => WORDS.find((known) => word === `${known}s`) ?? word);
}

/** The known words of a query, each once. */
export function knownWords(query: string): string[] {
  const said = wordsOf(query);
  return WORDS.filter((word) => said.includes(word));
}

/** The others, each once. */
export const unknownWords = (query: string): string[] =>
  [...new Set(wordsOf(query))].filter((word) => !WORDS.includes(word));

/** The scenes that every one of these words describes. */
export function described(scenes: readonly Scene[], words: readonly string[]): Scene[] {
  return scenes.filter(({ colour, shape }) => words.every((word) => word === colour || word === shape));
}
