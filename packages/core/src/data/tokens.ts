import type { Tokens } from '../contracts.js';
import type { EncodedText } from '../encoder-contracts.js';
import { Mask } from '../ops/mask.js';
import { padSequences } from '../ops/sequence.js';
import { tidy } from '../ops/tidy.js';

const LETTERS = String.raw`[\p{L}\p{M}\p{N}]+`;
const TOKEN = new RegExp(
  [
    String.raw`\p{N}+(?:[.,:]\p{N}+)+`,
    String.raw`n't\b`,
    String.raw`'(?:s|re|ve|ll|d|m)\b`,
    `${LETTERS}(?:-${LETTERS})*(?!(?<=n)'t\\b)`,
    String.raw`\.{3}`,
    String.raw`[^\s\p{Cf}]`,
  ].join('|'),
  'gu',
);

/** Lower-case words, split as the Penn Treebank does and GloVe expects: `"Doesn't sit."` gives `does n't sit .` */
export function tokenize(text: string): string[] {
  return text.normalize().toLowerCase().replaceAll('’', "'").match(TOKEN) ?? [];
}

/** Pads encoded texts with zeros into one batch. The caller disposes its tensors. */
export function padTokens(texts: readonly EncodedText[]): Tokens {
  const similarities = texts.flatMap(({ similarity }) => similarity ?? []);
  const padded = tidy(() => ({
    ...padSequences(texts),
    ...(similarities.length > 0 && { similarity: padSequences(similarities) }),
  }));
  if (!texts.some(({ unknown }) => unknown?.includes(true))) return padded;
  const length = padded.mask.shape[1];
  const flags = texts.map(({ unknown }) => Array.from({ length }, (_, token) => unknown?.[token] ?? false));
  return { ...padded, unknown: Mask.from(flags) };
}
