import type { ModelInputs } from '@vtg/core';
import type { PromptOptions } from './prompt.js';

/** The options of F2G that only its language reasoner reads. */
export interface LanguageOptions extends PromptOptions {
  /** Of LoRA, on all seven projections of each layer. Default 16. */
  readonly rank?: number;
  /** LoRA's update is multiplied by `alpha / rank`. Default 32. */
  readonly alpha?: number;
  /** Of each LoRA update's input. Default 0. */
  readonly loraDropout?: number;
  /** A model that reads no visual tokens is shown the means of this many equal stretches of the video. Default 16. */
  readonly videoTokens?: number;
  /**
   * Where the logit of a unit's ID comes from. Default `'pointer'`.
   * - `own`: it is the model's next token, and each ID has an output row of its own. This is the paper's Eq. 16.
   * - `evidence`: it is the model's next token, and the ID's embedding and output row are made from the unit's evidence.
   * - `pointer`: a unit gains by the steps in it that match the query's words.
   */
  readonly citation?: 'own' | 'evidence' | 'pointer';
}

export const LANGUAGE_DEFAULTS: Required<LanguageOptions> = {
  rank: 16,
  alpha: 32,
  loraDropout: 0,
  cite: true,
  showPool: true,
  videoTokens: 16,
  citation: 'pointer',
};

/** `text` is the language model. It stays the caller's. The other options are F2G's, with its defaults. */
export interface LanguageReasonerOptions
  extends LanguageOptions,
    Pick<ModelInputs, 'videoDim' | 'text' | 'maxTokens' | 'visualTokens' | 'seed'> {
  /** The width of the evidence tokens. */
  readonly dim?: number;
  /** `M`, the tokens of each unit. */
  readonly evidenceTokens?: number;
  /** `K`, the most units in a pool. */
  readonly poolSize?: number;
  /** The dropout rate in training. */
  readonly dropout?: number;
  /** The citation's target is `softmax(IoU / citationSoftness)` over the pool. */
  readonly citationSoftness?: number;
  /** The weight of the pointer's saliency loss. */
  readonly highlightWeight?: number;
  /** `α` of Eq. 18, the weight of the ID loss. */
  readonly idWeight?: number;
  /** `β` of Eq. 18, the weight of the time loss. */
  readonly timeWeight?: number;
}

export const REASONER_DEFAULTS = {
  ...LANGUAGE_DEFAULTS,
  dim: 64,
  evidenceTokens: 4,
  poolSize: 8,
  dropout: 0.2,
  citationSoftness: 0.25,
  highlightWeight: 5,
  idWeight: 1,
  timeWeight: 1,
  maxTokens: 0,
};
