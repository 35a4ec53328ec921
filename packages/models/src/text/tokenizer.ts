import { naming } from '@vtg/core';
import type { ModelFiles } from '../hub/model-files.js';
import { readJson } from '../hub/read.js';

export const TOKENIZER_FILES = ['tokenizer.json', 'tokenizer_config.json'] as const;

/** A text's tokens, with the model's start and end marks. */
export type Tokenize = (text: string) => number[];

export async function readTokenizer(files: ModelFiles): Promise<Tokenize> {
  const { Tokenizer } = await import('@huggingface/tokenizers');
  const [definition, config] = await Promise.all(TOKENIZER_FILES.map((file) => readJson(files, file)));
  const tokenizer = await naming(TOKENIZER_FILES[0], () => new Tokenizer(definition, config), 'MODEL_UNAVAILABLE');
  return (text) => tokenizer.encode(text).ids;
}
