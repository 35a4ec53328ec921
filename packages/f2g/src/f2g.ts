import * as tf from '@tensorflow/tfjs';
import {
  type Batch,
  type Context,
  drawRows,
  type EncodedText,
  type Features,
  type Figures,
  type GroundingModel,
  type HeldOut,
  type IndexOptions,
  isModule,
  type Losses,
  type ModelInputs,
  Module,
  padSequences,
  Rng,
  type TimeBase,
  tidy,
  toSteps,
  type VideoIndex,
} from '@vtg/core';
import { expectChoice, expectCounts, expectWeights, markMayRest, withDefaults } from '@vtg/core/internal';
import { type Moment, VtgError } from '@vtg/metrics';
import { digestOf } from './digest.js';
import { decodePool, type EvidencePool, encodePool } from './evidence/pool.js';
import { ProposalHead } from './evidence/proposal-head.js';
import { regressionLoss } from './evidence/proposal-losses.js';
import {
  type Proposal,
  readProposals,
  type SelectionOptions,
  selectionOptions,
  selectProposals,
} from './evidence/selection.js';
import { SpanEvidenceEncoder } from './evidence/span-evidence-encoder.js';
import { propose, toShares } from './evidence/warm-up.js';
import { type F2GExtras, joinWindows } from './extras.js';
import { answerFigures, centerFaults, citationFaults } from './health.js';
import { LanguageReasoner } from './language/language-reasoner.js';
import { F2G_DEFAULTS, type F2GOptions, type ReasonerFactory } from './options.js';
import { TemporalModule } from './perception/temporal-module.js';
import { type CitedMoment, citationTarget, citedMoments } from './reasoning/citations.js';
import { CompactReasoner } from './reasoning/compact/compact-reasoner.js';
import type { Reasoner } from './reasoning/reasoner.js';

/** A video with its pool built. */
export interface F2GIndex extends VideoIndex<CitedMoment, EncodedText, F2GExtras> {
  readonly pool: EvidencePool;
  /** The pool as a file, for the option `saved` of `index`. */
  save(): Promise<Uint8Array>;
}

const REASONERS: Record<'compact' | 'language', ReasonerFactory> = {
  compact: (options) => new CompactReasoner(options),
  language: (options) => new LanguageReasoner(options),
};

/** A proposal in seconds. One that has shrunk to nothing keeps a sliver, so that it is still a span. */
function toUnit({ start, end, score }: Proposal, { duration }: TimeBase): Moment {
  const from = Math.min(start, 1 - 1e-6);
  return { start: from * duration, end: Math.min(Math.max(end, from + 1e-6), 1) * duration, score };
}

function shuffleEach(pools: readonly Proposal[][], ctx: Context): Proposal[][] {
  const sizes = pools.map(({ length }) => length);
  const orders = drawRows(sizes, (size) => ctx.rng.shuffled([...Array(size).keys()]), ctx);
  return orders.map((order, row) => order.map((id) => pools[row][id]));
}

/**
 * Foresee-to-Ground: perception builds a pool `S` of a video's events without a query, and a reasoner cites one of
 * them, `z`, and then measures its boundaries `T` (Eq. 1). Its `loss` is that of Stage 3. `f2g.defaults` holds the
 * default options.
 *
 * ```math
 * p(z, T \mid V, Q, S) = p(z \mid V, Q, S) \; p(T \mid z, V, Q, S)
 * ```
 *
 * @example
 * const model = new F2G({ videoDim: 16, textDim: 8 });
 * const index = await model.index({ values: new Float32Array(30 * 16), steps: 30, dim: 16, step: 1, duration: 30 });
 * const { moments, pool } = await index.find({ values: new Float32Array(5 * 8), steps: 5, dim: 8 });
 */
export class F2G extends Module implements GroundingModel<CitedMoment, F2GExtras> {
  readonly temporal: TemporalModule;
  readonly proposals: ProposalHead;
  readonly evidence?: SpanEvidenceEncoder;
  readonly reasoner: Reasoner;
  private readonly selection: Required<SelectionOptions>;
  private readonly offsets: F2GOptions['offsets'];
  private readonly proposalWeight: number;
  private readonly shuffleIds: boolean;
  /** A language model may write the times alone, with or without a look at the pool. */
  private readonly uses: { readonly pool: boolean; readonly citation: boolean };

  constructor(given: F2GOptions & ModelInputs) {
    super();
    const options = withDefaults(F2G_DEFAULTS, given);
    const { dim, heads, dropout, reach, offsets, evidenceTokens, proposalWeight } = options;
    expectCounts('F2G', { evidenceTokens }, 0);
    expectWeights('F2G', { proposalWeight });
    if (typeof options.reasoner !== 'function')
      expectChoice('F2G', 'reasoner', options.reasoner, Object.keys(REASONERS));
    this.selection = selectionOptions(options);
    this.offsets = offsets;
    this.proposalWeight = proposalWeight;
    this.shuffleIds = options.shuffleIds;
    const { showPool, cite } = options.reasoner === 'language' ? options : { showPool: true, cite: true };
    this.uses = { pool: showPool, citation: showPool && cite };
    const rng = new Rng(options.seed);
    const layer = (name: string) => ({ dim, heads, dropout, seed: rng.fork(name).seed() });
    try {
      this.temporal = new TemporalModule({
        ...layer('temporal'),
        inputDim: options.videoDim,
        layers: options.temporalLayers,
      });
      this.proposals = new ProposalHead({ ...layer('proposals'), layers: options.proposalLayers, reach, offsets });
      if (evidenceTokens > 0) {
        this.evidence = new SpanEvidenceEncoder({
          ...layer('evidence'),
          tokens: evidenceTokens,
          layers: options.evidenceLayers,
        });
      }
      // A prompt without the pool has no place for evidence.
      if (options.reasoner === 'language' && !options.showPool)
        markMayRest(...Object.values(this.evidence?.parameters() ?? {}));
      const own = { ...options, ...layer('reasoner') };
      this.reasoner = (typeof options.reasoner === 'function' ? options.reasoner : REASONERS[options.reasoner])(own);
      if (!isModule(this.reasoner)) throw new TypeError('F2G: reasoner must give a Module with loss and read.');
    } catch (error) {
      this.dispose();
      throw error;
    }
  }

  /** Each row's top K, which the loss needs on the host. Rows of one video get one pool, whatever their dropout. */
  async prepare(batch: Batch, ctx?: Context): Promise<Proposal[][]> {
    const best = (await propose(this, batch.video, ctx)).map((proposals) => selectProposals(proposals, this.selection));
    const pools = this.shuffleIds && ctx?.training ? shuffleEach(best, ctx) : best;
    await this.reasoner.prepare?.(batch, ctx);
    return batch.firstRows?.map((row) => pools[row]) ?? pools;
  }

  /** Eq. 19: the reasoner's losses, and `γ L_reg` on the unit that it should cite. */
  loss(batch: Batch, pools: readonly Proposal[][], ctx?: Context): Losses {
    const { video, spans, times } = batch;
    const units = pools.map((pool, row) => pool.map((proposal) => toUnit(proposal, times[row])));
    const cited = units.map((pool, row) => citationTarget(pool, spans[row][0]));
    const matches = cited.map((id, row) => [{ proposal: pools[row][id], truth: toShares(spans[row], times[row])[0] }]);
    const runs = units.map((pool, row) => pool.map((unit) => toSteps(unit, times[row])));
    return tidy(() => {
      // These two draw the same dropout as in `prepare`, so they must come first.
      const latents = this.temporal.forward(video, ctx);
      const proposals = this.proposals.forward(latents, ctx);
      const evidence = this.evidence?.forward({ latents, spans: runs }, ctx);
      return {
        ...this.reasoner.loss({ ...batch, units, evidence, cited }, ctx),
        proposal: tf.mul(regressionLoss(proposals, matches), this.proposalWeight),
      };
    });
  }

  /** Runs perception on preprocessed features. */
  async buildPool(features: Features): Promise<EvidencePool> {
    const time = { steps: features.steps, step: features.step, duration: features.duration };
    const latents = tidy(() => this.temporal.forward(padSequences([features])));
    const made: tf.Tensor[] = [latents.values];
    try {
      const found = this.proposals.forward(latents);
      made.push(found.start, found.end, found.objectness);
      const [proposals] = await readProposals(found);
      const units = selectProposals(proposals, this.selection).map((proposal) => toUnit(proposal, time));
      const pool = { time, units, centerScores: proposals.map(({ score }) => score) };
      if (!this.evidence) return pool;
      const { values } = this.evidence.forward({ latents, spans: [units.map((unit) => toSteps(unit, time))] });
      made.push(values);
      return { ...pool, tokens: { shape: values.shape.slice(1), values: new Float32Array(await values.data()) } };
    } finally {
      tf.dispose(made);
    }
  }

  /** Builds the pool, or opens a saved one. No query on the index runs perception again. */
  async index(features: Features, { saved }: IndexOptions = {}): Promise<F2GIndex> {
    const stored = saved && decodePool(saved);
    if (stored && stored.source !== (await this.sourceOf(features))) {
      throw new VtgError(
        'MISMATCH',
        'the evidence pool was built from other features, or by another model. Index the video again.',
      );
    }
    const pool = stored?.pool ?? (await this.buildPool(features));
    const reading = await this.reasoner.read(features, pool);
    let isOpen = true;
    const find: F2GIndex['find'] = async (query, options) => {
      if (!isOpen) throw new VtgError('INVALID_ARGUMENT', 'find: this index has been disposed.');
      const identification = await reading.identify(query, options);
      const moments = await citedMoments(identification, pool, options).finally(() => identification.dispose?.());
      return { moments, saliency: identification.saliency, pool: pool.units, centerScores: pool.centerScores };
    };
    const save = async (): Promise<Uint8Array> => encodePool({ pool, source: await this.sourceOf(features) });
    const dispose = (): void => {
      if (isOpen) reading.dispose?.();
      isOpen = false;
    };
    return { pool, find, joinWindows, save, dispose, [Symbol.dispose]: dispose };
  }

  /** Center-AP, and how often the citation is the pool's best unit, each beside its chance level. */
  async health({ cases }: HeldOut<CitedMoment, F2GExtras>): Promise<Figures> {
    return answerFigures(cases);
  }

  faults(figures: Figures): string[] {
    const { pool, citation } = this.uses;
    return [...(pool ? centerFaults(figures) : []), ...(citation ? citationFaults(figures) : [])];
  }

  /** A digest of all that decides a pool. */
  private async sourceOf({ values, step, duration }: Features): Promise<string> {
    const layers = [this.temporal, this.proposals, this.evidence];
    const weights = await Promise.all(layers.map((layer) => layer?.weights() ?? {}));
    const named = weights.flatMap((layer) =>
      Object.entries<{ values: Float32Array }>(layer).sort(([a], [b]) => (a < b ? -1 : 1)),
    );
    // Pools that count in shares keep the digest that they were first stored with.
    const settings = [step, duration, this.selection, ...(this.offsets === 'steps' ? [this.offsets] : [])];
    return digestOf(settings, [values, ...named.map(([, array]) => array.values)]);
  }
}
