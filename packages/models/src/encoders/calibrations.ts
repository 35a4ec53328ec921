import type { TextEncoder } from '@vtg/core';

type Known = Pick<TextEncoder, 'calibration' | 'englishOnly'>;

const MINI_LM: Known = {
  calibration: { midpoint: 0.241, slope: 18.4, genericPenalty: { from: 0.29, weight: 0.9 } },
  englishOnly: true,
};

/**
 * What is known of some encoders, by the start of their IDs. That covers the weights, the tokenizer, the pooling and the
 * prefixes, so a changed model is not taken for one of these. `pnpm bench:find-fit` fits the calibrations.
 */
export const KNOWN_ENCODERS: ReadonlyMap<string, Known> = new Map<string, Known>([
  // google/siglip-base-patch16-224
  ['siglip@d51ca146e118', { calibration: { midpoint: 0.0572, slope: 51.7, sceneChange: 0.2 }, englishOnly: true }],
  // sentence-transformers/all-MiniLM-L6-v2, and its ONNX export Xenova/all-MiniLM-L6-v2
  ['bert@3d8f7a5d6c1c', MINI_LM],
  ['all-MiniLM-L6-v2@19204a4618cd', MINI_LM],
  // sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
  [
    'bert@5b9f3d1ac968',
    { calibration: { midpoint: 0.327, slope: 21.3, genericPenalty: { from: 0.358, weight: 0.9 } } },
  ],
  // intfloat/e5-small-v2
  ['bert@f1cfff8325af', { englishOnly: true }],
]);
