import { VtgError } from '@vtg/metrics';

export type Transformers = typeof import('@huggingface/transformers');

/**
 * Loads transformers.js, which is optional because it is large.
 *
 * @param modelType - Of the model that needs it, for the message.
 */
export async function importTransformers(modelType = 'model'): Promise<Transformers> {
  // Bundlers accept a missing package only inside `try`.
  try {
    return await import('@huggingface/transformers');
  } catch (cause) {
    const { code, message } = cause as Error & { code?: string };
    // In place of a missing package, Vite puts a module that throws.
    if (!code?.endsWith('MODULE_NOT_FOUND') && !message.startsWith('Could not resolve')) throw cause;
    throw new VtgError(
      'SETUP',
      `this model (model_type "${modelType}") runs from its ONNX export, which needs transformers.js. Install it with: npm install --ignore-scripts @huggingface/transformers@4`,
      { cause },
    );
  }
}
