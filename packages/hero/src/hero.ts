import * as tf from '@tensorflow/tfjs';
import {
  type Batch,
  type Context,
  expectShapes,
  type Figures,
  type Fuser,
  type FuserLogits,
  type HeldOut,
  isModule,
  type Losses,
  Mlp,
  type ModelDefinition,
  type ModelInputs,
  type Pair,
  Rng,
  type Sequence,
  type SpanLogits,
  SpanModel,
  type SpanPredictor,
  stackedContext,
  type Tokens,
  tidy,
  VslNetFuser,
  VslNetPredictor,
} from '@vtg/core';
import { expectChoice, expectWeights, withDefaults } from '@vtg/core/internal';
import { LevelAggregation, type LevelAggregationOptions } from './aggregation.js';
import { EMB_DEFAULTS, EMB_MIGRATIONS, EMB_PAPER, EMB_SETTINGS, type EmbOptions } from './emb/emb.js';
import { EmbFuser } from './emb/fuser.js';
import { EmbPredictor } from './emb/predictor.js';
import { HierarchicalEmbedding, type HierarchicalEmbeddingOptions } from './hierarchical-embedding.js';
import { Inputs } from './inputs.js';
import { consistencyLoss, type Reduction, type Relevance, relevanceLoss } from './losses.js';
import { PackedPasses } from './packed-passes.js';
import { FilteringAndRefinementEngine, type FilteringAndRefinementEngineOptions } from './refinement-engine.js';
import { wordCosines } from './word-cosines.js';

/** Makes the two halves of the model that HERO wraps, at HERO's width. HERO owns them, and has added the positions. */
export type BaseModel = (options: Required<EmbOptions> & { readonly seed: number }) => {
  fuser: Fuser;
  predictor: SpanPredictor;
};

const BASES: Record<'emb' | 'vslnet', BaseModel> = {
  emb: (options) => ({
    fuser: new EmbFuser(options),
    predictor: new EmbPredictor({ ...options, seed: options.seed + 1 }),
  }),
  vslnet: (options) => ({
    fuser: new VslNetFuser(options),
    predictor: new VslNetPredictor({ ...options, seed: options.seed + 1 }),
  }),
};

/** The figures of `health` are named by this and a level. They come from the first batches that hold so many queries. */
const COSINE = 'cosine at level ';
const CHECKED_QUERIES = 256;

/** A level whose words have this mean cosine no longer tells them apart. */
const COLLAPSED = 0.9;

/** Options of {@link Hero}. */
export interface HeroOptions
  extends EmbOptions,
    FilteringAndRefinementEngineOptions,
    Pick<HierarchicalEmbeddingOptions, 'levels' | 'layersPerLevel'>,
    Pick<LevelAggregationOptions, 'levelWeights'> {
  /** The model that HERO wraps, or a function that makes its two halves. Default `'emb'`. */
  readonly base?: 'emb' | 'vslnet' | BaseModel;
  /** Whether the query has levels. Without HEM there is one. Default true. */
  readonly hem?: boolean;
  /** `λ₁`, the weight of the relevance loss. Default 1. */
  readonly relevanceWeight?: number;
  /** Whether `L_RS` is the `'mean'` over a video's steps, or their `'sum'`, as in Eq. 20. Default `'mean'`. */
  readonly relevanceOver?: Reduction;
  /** `λ₂`, the weight of the consistency loss. Default 2. */
  readonly consistencyWeight?: number;
  /** The dropout rate in training. Default 0.35. */
  readonly dropout?: number;
}

const DEFAULTS: Required<HeroOptions> = {
  base: 'emb',
  hem: true,
  sgvf: true,
  cmtr: true,
  levels: 4,
  layersPerLevel: 2,
  maskRate: 0.15,
  relevanceWeight: 1,
  relevanceOver: 'mean',
  consistencyWeight: 2,
  levelWeights: 'softmax',
  ...EMB_DEFAULTS,
  // The sum over the levels averages much of the dropout away.
  dropout: 0.35,
};

/**
 * HERO (Han et al.): HEM, CFRE and a learned aggregation around any fuser and span predictor. Its `highlight`, and so
 * its saliency, is the relevance score. `hero.defaults` holds the default options.
 *
 * ```math
 * \begin{aligned}
 * F_i &= \mathrm{Fuser}(\mathrm{SGVF}(V, Q_i), Q_i), \qquad Q_i = \mathrm{HEM}(Q)_i \\
 * (s, e) &= \sum_i W_i \, \mathrm{Predictor}(F_i), \qquad \mathit{RS} = \sum_i W_i \, \mathrm{MLP}(F_i) \\
 * L &= L_\text{base} + \lambda_1 L_\text{RS} + \lambda_2 L_\text{CL}
 * \end{aligned}
 * ```
 *
 * @example
 * const model = new Hero({ videoDim: 16, textDim: 16, dim: 8, base: 'vslnet' });
 * model.forward({ video, query }).start.shape; // [2, 9]
 */
export class Hero extends SpanModel {
  private readonly inputs: Inputs;
  readonly hierarchy: HierarchicalEmbedding;
  readonly engine: FilteringAndRefinementEngine;
  readonly fuser: Fuser;
  readonly predictor: SpanPredictor;
  readonly relevance: Mlp;
  readonly aggregation?: LevelAggregation;
  private readonly lossWeights: Required<Pick<HeroOptions, 'relevanceWeight' | 'consistencyWeight'>>;
  private readonly relevanceOver: Reduction;

  constructor(given: HeroOptions & ModelInputs) {
    const options = withDefaults(DEFAULTS, given);
    super(options);
    const { base, dim, levelWeights, relevanceWeight, consistencyWeight } = options;
    if (typeof base !== 'function' && !Object.hasOwn(BASES, base)) {
      throw new RangeError(`Hero: base must be emb, vslnet or a function, but is ${JSON.stringify(base)}.`);
    }
    this.lossWeights = { relevanceWeight, consistencyWeight };
    expectWeights('Hero', this.lossWeights);
    expectChoice('Hero', 'relevanceOver', options.relevanceOver, ['mean', 'sum']);
    this.relevanceOver = options.relevanceOver;
    const levels = options.hem ? options.levels : 1;
    const rng = new Rng(options.seed);
    try {
      this.inputs = new Inputs({ ...options, seed: rng.seed() });
      this.hierarchy = new HierarchicalEmbedding({ ...options, levels, seed: rng.seed() });
      this.engine = new FilteringAndRefinementEngine(options);
      const makeBase = typeof base === 'function' ? base : BASES[base];
      const parts = makeBase({ ...options, positions: 'none', seed: rng.seed() });
      [this.fuser, this.predictor] = [parts?.fuser, parts?.predictor];
      if (![this.fuser, this.predictor].every(isModule))
        throw new TypeError('Hero: base must give { fuser, predictor }, each a Module.');
      this.relevance = new Mlp({ inputDim: dim, hiddenDim: dim, outputDim: 1, seed: rng.seed() });
      if (levels > 1) this.aggregation = new LevelAggregation({ dim, levels, levelWeights, seed: rng.seed() });
    } catch (error) {
      this.dispose();
      throw error;
    }
  }

  override encodeVideo(video: Sequence, ctx?: Context): Sequence {
    return this.inputs.encodeVideo(video, ctx);
  }

  locate(pair: Pair<Tokens>, ctx?: Context): SpanLogits {
    return tidy(() => {
      const { logits, relevance } = this.ground(pair, false, ctx);
      return { start: logits.start, end: logits.end, highlight: relevance.clean };
    });
  }

  /** Eq. 18: the base model's losses on the aggregated logits, `λ₁ L_RS` and `λ₂ L_CL`. */
  override loss({ video, query, targets }: Batch, _prepared?: unknown, ctx?: Context): Losses {
    const { mask } = video;
    const { relevanceWeight, consistencyWeight } = this.lossWeights;
    return tidy(() => {
      const { logits, relevance } = this.ground({ video: this.encodeVideo(video, ctx), query }, true, ctx);
      const { clean, masked } = relevance;
      return {
        ...this.predictor.loss(logits, mask, targets, ctx),
        ...this.fuser.loss?.(logits, mask, targets, ctx),
        relevance: tf.mul(relevanceLoss(relevance, mask, targets, this.relevanceOver), relevanceWeight),
        ...(masked && { consistency: tf.mul(consistencyLoss({ clean, masked }, mask), consistencyWeight) }),
      };
    });
  }

  /** The mean cosine between the words of one query, at each of HEM's levels. At 1, a level has lost the words. */
  async health({ batches }: HeldOut): Promise<Figures> {
    if (!this.aggregation) return {};
    const queries: number[][] = [];
    for await (const { video, query } of batches) {
      const cosines = tidy(() => {
        const pair = this.inputs.forward({ video: this.encodeVideo(video), query });
        return tf.stack(this.hierarchy.forward(pair.query).map(wordCosines), 1) as tf.Tensor2D; // [B, levels]
      });
      const rows = await cosines.array().finally(() => cosines.dispose());
      queries.push(...rows.filter((_, row) => query.mask.lengths[row] > 1));
      if (queries.length >= CHECKED_QUERIES) break;
    }
    const meanAt = (level: number): number => queries.reduce((sum, row) => sum + row[level], 0) / queries.length;
    return Object.fromEntries((queries[0] ?? []).map((_, level) => [`${COSINE}${level}`, meanAt(level)]));
  }

  /** Level 0 is the input, which HEM does not make. */
  faults(figures: Figures): string[] {
    return Object.entries(figures)
      .filter(([name, cosine]) => name.startsWith(COSINE) && name !== `${COSINE}0` && cosine >= COLLAPSED)
      .map(
        ([name, cosine]) =>
          `HEM has collapsed at level ${name.slice(COSINE.length)}: the words of a query have a mean cosine of ${cosine.toFixed(2)}. Lower the rate of the group "hierarchy".`,
      );
  }

  /** Eq. 3-15. All levels and both passes are the `R` rows of one batch; see {@link PackedPasses}. */
  private ground(
    pair: Pair<Tokens>,
    withProposals: boolean,
    ctx?: Context,
  ): { logits: SpanLogits & FuserLogits; relevance: Relevance } {
    const { video, query } = this.inputs.forward(pair, ctx);
    const levels = this.hierarchy.forward(query, ctx); // Eq. 3-5
    const pairs = this.engine.forward({ video, levels }, ctx); // Eq. 6-8: [R, T, D] and [R, L, D]
    const packing = new PackedPasses(levels.length, video.mask.shape[0]);

    const packed = stackedContext(ctx);
    const proposalRows = withProposals ? packing.cleanRows : 0;
    const encoded = { ...pairs, video: this.fuser.encodeVideo(pairs.video, packed), proposalRows };
    const { features, ...scores } = this.fuser.forward(encoded, packed); // Eq. 10-11: Fᵢ and Fᵢᵐ
    expectShapes('Hero', { video: [pairs.video, 'R T D'], "the fuser's features": [features, 'R T D'] });
    const relevance = packing.split(this.relevance.forward(features.values)); // Eq. 13-14: RSᵢ and RSᵢᵐ
    const fuserLogits = packing.cleanTensors(scores);
    const boundaries = this.predictor.forward(packing.clean(features), packed); // Eq. 12: Pᵢˢ and Pᵢᵉ
    const outputs = { logits: { ...fuserLogits, ...boundaries }, relevance };
    return this.aggregation?.forward(outputs) ?? outputs; // Eq. 15
  }
}

/** The definition of {@link Hero}, for the trainer and for `loadModel`. */
export const hero: ModelDefinition<HeroOptions> = {
  kind: 'hero',
  version: 2,
  migrations: EMB_MIGRATIONS,
  defaults: DEFAULTS,
  settings: {
    ...EMB_SETTINGS,
    trainer: { ...EMB_SETTINGS.trainer, rate: 2e-3, groups: [{ paths: ['hierarchy'], rateScale: 0.03 }] },
  },
  presets: {
    paper: {
      ...EMB_PAPER,
      model: {
        ...EMB_PAPER.model,
        relevanceWeight: 0.1,
        relevanceOver: 'sum',
        consistencyWeight: 0.1,
        levelWeights: 'free',
      },
      trainer: { ...EMB_PAPER.trainer, epochs: 20, weightDecay: 0, epsilon: 1e-8, groups: [] },
    },
  },
  create: (options) => new Hero(options),
};
