import type { ModelInputs } from '@vtg/core';
import type { ProposalOptions } from './evidence/proposal-head.js';
import { type SelectionOptions, selectionOptions } from './evidence/selection.js';
import { WARM_UP_DEFAULTS, type WarmUpOptions } from './evidence/warm-up.js';
import { LANGUAGE_DEFAULTS, type LanguageOptions } from './language/options.js';
import { PERCEPTION_DEFAULTS, type PerceptionOptions } from './perception/predictive-perception.js';
import { COMPACT_DEFAULTS, type CompactReasonerOptions } from './reasoning/compact/compact-reasoner.js';
import type { Reasoner } from './reasoning/reasoner.js';

/** Makes a reasoner, which F2G then owns. Its evidence tokens are `dim` wide. */
export type ReasonerFactory = (options: Required<F2GOptions> & ModelInputs) => Reasoner;

/** `dim`, `heads` and `dropout` hold for every layer. */
export interface F2GOptions
  extends PerceptionOptions,
    ProposalOptions,
    WarmUpOptions,
    SelectionOptions,
    CompactReasonerOptions,
    LanguageOptions {
  /** The layers of the temporal module. Default 2. */
  readonly temporalLayers?: number;
  /** The layers of the proposal head. Default 1. */
  readonly proposalLayers?: number;
  /** The layers of the evidence encoder. Default 2. */
  readonly evidenceLayers?: number;
  /** `M`, the tokens of each unit. With 0, a unit is its span alone. Default 4. */
  readonly evidenceTokens?: number;
  /** Whether a span's offsets count in `'steps'`, or in `'shares'` of the video. Default `'steps'`. */
  readonly offsets?: 'steps' | 'shares';
  /** `γ` of Eq. 19, the weight of the proposal loss. Default 0.1. */
  readonly proposalWeight?: number;
  /** Whether training puts each pool in a random order, so that an ID does not tell a unit's objectness. Default false. */
  readonly shuffleIds?: boolean;
  /** `'language'` needs a `LanguageModel` as the text encoder. Default `'compact'`. */
  readonly reasoner?: 'compact' | 'language' | ReasonerFactory;
}

export const F2G_DEFAULTS: Required<F2GOptions> = {
  ...COMPACT_DEFAULTS,
  ...LANGUAGE_DEFAULTS,
  ...PERCEPTION_DEFAULTS,
  ...WARM_UP_DEFAULTS,
  ...selectionOptions(),
  temporalLayers: 2,
  proposalLayers: 1,
  reach: 24,
  offsets: 'steps',
  evidenceLayers: 2,
  evidenceTokens: 4,
  proposalWeight: 0.1,
  shuffleIds: false,
  reasoner: 'compact',
};
