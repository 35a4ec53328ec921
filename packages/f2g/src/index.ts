/**
 * Foresee-to-Ground: predictive perception, the evidence pool, and reasoners that cite it.
 *
 * @packageDocumentation
 */

export { f2g } from './definition.js';
export { decodePool, type EvidencePool, type StoredPool } from './evidence/pool.js';
export {
  ProposalHead,
  type ProposalHeadOptions,
  type ProposalOptions,
  type StepProposals,
} from './evidence/proposal-head.js';
export { type Match, matchProposals, objectnessLoss, regressionLoss } from './evidence/proposal-losses.js';
export {
  type Diversity,
  type Proposal,
  readProposals,
  type SelectionOptions,
  selectProposals,
} from './evidence/selection.js';
export {
  type Evidence,
  SpanEvidenceEncoder,
  type SpanEvidenceEncoderOptions,
} from './evidence/span-evidence-encoder.js';
export { type Perception, ProposalWarmUp, type WarmUpOptions } from './evidence/warm-up.js';
export type { F2GExtras, F2GFindOptions } from './extras.js';
export { F2G, type F2GIndex } from './f2g.js';
export { LanguageReasoner } from './language/language-reasoner.js';
export type { LanguageOptions, LanguageReasonerOptions } from './language/options.js';
export {
  type Answer,
  buildPrompt,
  checkAnswer,
  type Prompt,
  type PromptOptions,
  type PromptPart,
  promptMessages,
  type ShownPool,
} from './language/prompt.js';
export type { F2GOptions, ReasonerFactory } from './options.js';
export { effectiveRank } from './perception/effective-rank.js';
export {
  type Guesses,
  type LatentPredictorOptions,
  MultiViewLatentPredictor,
  type PredictionTerms,
  type ViewLatents,
} from './perception/latent-predictor.js';
export { PooledLatentPredictor, type PooledLatentPredictorOptions } from './perception/pooled-predictor.js';
export {
  type PerceptionOptions,
  PredictivePerception,
  type PredictivePerceptionOptions,
} from './perception/predictive-perception.js';
export { type SigregOptions, sigreg } from './perception/sigreg.js';
export { poolSpace } from './perception/spatial-pool.js';
export { TemporalModule, type TemporalModuleOptions } from './perception/temporal-module.js';
export {
  cropView,
  type LocalView,
  prefixView,
  sampleView,
  strideView,
  subsampleView,
  suffixView,
  type View,
  type ViewName,
} from './perception/views.js';
export { type Citation, type CitedMoment, citationTarget } from './reasoning/citations.js';
export {
  type CompactInputs,
  type CompactLogits,
  CompactReasoner,
  type CompactReasonerOptions,
} from './reasoning/compact/compact-reasoner.js';
export type { Identification, Measurement, Reading, Reasoner, ReasonerBatch } from './reasoning/reasoner.js';
export type { Sampling } from './reasoning/sampling.js';
