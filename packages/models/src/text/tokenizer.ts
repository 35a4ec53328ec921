import type { Tokenizer } from '@huggingface/tokenizers';
import { naming } from '@vtg/core/internal';
import type { ModelFiles } from '../hub/model-files.js';
import { readJson } from '../hub/read.js';

export const TOKENIZER_FILES = ['tokenizer.json', 'tokenizer_config.json'] as const;

/** A text's tokens, with the model's start and end marks. */
export type Tokenize = (text: string) => number[];

/** Spells a character that the vocabulary lacks as its bytes. The library does that for BPE, but not for Unigram. */
function addByteFallback({ model }: Tokenizer): void {
  if (!model) return;
  const encode = model.encode.bind(model);
  const toToken = (byte: number): string => `<0x${byte.toString(16).toUpperCase().padStart(2, '0')}>`;
  model.encode = (words) =>
    encode(words).flatMap((piece) =>
      model.tokens_to_ids.has(piece) ? piece : Array.from(new TextEncoder().encode(piece), toToken),
    );
}

/** @param definition - The model's `tokenizer.json`. */
export async function buildTokenizer(files: ModelFiles, definition: Record<string, unknown>): Promise<Tokenizer> {
  const { Tokenizer } = await import('@huggingface/tokenizers');
  const config = await readJson(files, TOKENIZER_FILES[1]);
  const tokenizer = await naming(TOKENIZER_FILES[0], () => new Tokenizer(definition, config), 'MODEL_UNAVAILABLE');
  const { type, byte_fallback } = Object(definition.model);
  if (type === 'Unigram' && byte_fallback) addByteFallback(tokenizer);
  return tokenizer;
}

/** The same, as a function of a text. */
export async function readTokenizer(files: ModelFiles, definition: Record<string, unknown>): Promise<Tokenize> {
  const tokenizer = await buildTokenizer(files, definition);
  return (text) => tokenizer.encode(text).ids;
}
