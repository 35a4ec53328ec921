export type Transformers = typeof import('@huggingface/transformers');

/** Loads transformers.js, which is optional because it is large. */
export function importTransformers(): Promise<Transformers> {
  return import('@huggingface/transformers').catch((cause: Error & { code?: string }) => {
    if (!cause.code?.endsWith('MODULE_NOT_FOUND')) throw cause;
    throw new Error(
      'a pretrained model needs transformers.js. Install it with: npm install --ignore-scripts @huggingface/transformers@4',
      { cause },
    );
  });
}
