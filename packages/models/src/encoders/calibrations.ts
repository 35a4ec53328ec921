import type { Calibration } from '@vtg/core';

const MINI_LM: Calibration = { midpoint: 0.241, slope: 18.4, genericPenalty: { from: 0.29, weight: 0.9 } };

/**
 * The calibrations of some encoders, by the start of their IDs. That covers the weights, the tokenizer, the pooling and the
 * prefixes, so a changed model is not taken for one of these. `pnpm bench:find-fit` fits them.
 */
export const CALIBRATIONS: ReadonlyMap<string, Calibration> = new Map<string, Calibration>([
  // google/siglip-base-patch16-224
  ['siglip@d51ca146e118', { midpoint: 0.0572, slope: 51.7, sceneChange: 0.2 }],
  // sentence-transformers/all-MiniLM-L6-v2, its own ONNX export, and the export Xenova/all-MiniLM-L6-v2
  ['bert@3d8f7a5d6c1c', MINI_LM],
  ['MiniLM-L6-H384-uncased@6c9c1abcc6f9', MINI_LM],
  ['all-MiniLM-L6-v2@19204a4618cd', MINI_LM],
  // sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
  ['bert@5b9f3d1ac968', { midpoint: 0.327, slope: 21.3, genericPenalty: { from: 0.358, weight: 0.9 } }],
]);
