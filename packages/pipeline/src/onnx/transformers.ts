import { VtgError } from '@vtg/metrics';

export type Transformers = typeof import('@huggingface/transformers');

/**
 * Loads transformers.js, which is optional because it is large.
 *
 * @param modelType - Of the model that needs it, for the message.
 */
export function importTransformers(modelType = 'model'): Promise<Transformers> {
  return import('@huggingface/transformers').catch((cause: Error & { code?: string }) => {
    if (!cause.code?.endsWith('MODULE_NOT_FOUND')) throw cause;
    throw new VtgError(
      'SETUP',
      `this model (model_type "${modelType}") runs from its ONNX export, which needs transformers.js. Install it with: npm install --ignore-scripts @huggingface/transformers@4`,
      { cause },
    );
  });
}
