/**
 * HERO, and EMB, the model that it wraps.
 *
 * @packageDocumentation
 */

export { LevelAggregation, type LevelAggregationOptions } from './aggregation.js';
export { type ElasticOptions, elasticThreshold } from './emb/elastic-labels.js';
export { Emb, type EmbOptions, emb } from './emb/emb.js';
export { EmbFuser, type EmbFuserOptions } from './emb/fuser.js';
export { GuidedLayer, type GuidedLayerInputs, type GuidedLayerOptions, type Guides } from './emb/guided-layer.js';
export { EmbLayer, type EmbLayerInputs, type EmbLayerOptions } from './emb/layer.js';
export { elasticBoundaryLoss, elasticHighlightLoss, rankingLoss } from './emb/losses.js';
export { EmbPredictor, type EmbPredictorOptions } from './emb/predictor.js';
export { proposalMap } from './emb/proposal-map.js';
export { ProposalRanker, type ProposalRankerOptions } from './emb/proposal-ranker.js';
export { type BaseModel, Hero, type HeroOptions, hero } from './hero.js';
export { HierarchicalEmbedding, type HierarchicalEmbeddingOptions } from './hierarchical-embedding.js';
export type { InputOptions } from './inputs.js';
export { consistencyLoss, type Relevance, relevanceLoss } from './losses.js';
export { FilteringAndRefinementEngine, type FilteringAndRefinementEngineOptions } from './refinement-engine.js';
export { ContrastiveMaskedTextRefiner, type ContrastiveMaskedTextRefinerOptions } from './text-refiner.js';
export { SemanticGuidedVisualFilter } from './visual-filter.js';
