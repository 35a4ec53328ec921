import * as tf from '@tensorflow/tfjs';
import {
  type ContentOptions,
  type Context,
  crossEntropy,
  decodeSpans,
  type EncodedText,
  type Features,
  highlightLoss,
  type Losses,
  logSoftmax,
  type ModelInputs,
  Module,
  type Pair,
  padTokens,
  Rng,
  type StepSpan,
  sigmoid,
  softmax,
  type Tokens,
  tidy,
  toBoundaries,
  toSteps,
} from '@vtg/core';
import { expectDropout, expectHeads, expectShares, expectWeights, withDefaults } from '@vtg/core/internal';
import { type EvidencePool, toTensors } from '../../evidence/pool.js';
import { citationShares } from '../citations.js';
import type { Identification, Reading, Reasoner, ReasonerBatch } from '../reasoner.js';
import { CitationHead, type CitationInputs, type CitationLogits } from './citation-head.js';
import { StepEncoder } from './step-encoder.js';

/** Options of {@link CompactReasoner}. */
export interface CompactReasonerOptions extends ContentOptions {
  /** The model's width, and that of the evidence tokens. Default 64. */
  readonly dim?: number;
  /** The number of attention heads. It must divide `dim`. Default 4. */
  readonly heads?: number;
  /** The dropout rate in training. Default 0.2. */
  readonly dropout?: number;
  /** The layers of the compact reasoner. Default 1. */
  readonly reasonerLayers?: number;
  /** False is the paper's "w/o Identify": no ID loss, and one measurement from the whole pool. Default true. */
  readonly cite?: boolean;
  /** Multiplies the evidence tokens. Default 1; models from vtg 0.1.0 have 0.2. */
  readonly evidenceScale?: number;
  /** The citation's target is `softmax(IoU / softness)` over the pool. 0 gives the paper's `z*` alone. Default 0.25. */
  readonly citationSoftness?: number;
  /** `α` of Eq. 18, the weight of the ID loss. Default 1. */
  readonly idWeight?: number;
  /** `β` of Eq. 18, the weight of the time loss. Default 1. */
  readonly timeWeight?: number;
  /** Of the saliency loss, which stands where the paper has `L_LM`. Default 5. */
  readonly highlightWeight?: number;
  /** From 0 to 1: how much a span loses for each of its steps that has a low saliency. Default 0.2. */
  readonly gapPenalty?: number;
}

export const COMPACT_DEFAULTS: Required<CompactReasonerOptions> = {
  dim: 64,
  heads: 4,
  dropout: 0.2,
  reasonerLayers: 1,
  cite: true,
  evidenceScale: 1,
  citationSoftness: 0.25,
  idWeight: 1,
  timeWeight: 1,
  highlightWeight: 5,
  gapPenalty: 0.2,
  contentScale: 0.1,
  contentDropout: 0.5,
};

/**
 * A batch of videos and queries with their pools: the coarse spans in steps, and `[B, K, M, dim]` evidence tokens.
 *
 * @interface
 */
export type CompactInputs = Pair<Tokens> & Pick<CitationInputs, 'runs' | 'evidence'>;

/** What {@link CompactReasoner} scores: the citation, the boundaries given each unit, and each step. */
export interface CompactLogits extends CitationLogits {
  /** `[B, T]`. */
  readonly saliency: tf.Tensor2D;
}

/**
 * A small {@link Reasoner} that trains in minutes. A Transformer over the units, their evidence and the words gives
 * each unit a state `u`. It measures by scoring each step as the start, and likewise as the end: from the step's state
 * `H`, which has read the query, and from its distances `d` to the cited unit's edges.
 *
 * ```math
 * \begin{aligned}
 * p(z = k) &= \mathrm{softmax}_k(\mathrm{MLP}(u_k)) \\
 * p(\text{start} = t \mid k) &= \mathrm{softmax}_t(\mathrm{MLP}(H_t) + \tfrac12 \mathrm{Linear}(u_k) \cdot d_{kt})
 * \end{aligned}
 * ```
 *
 * @example
 * const reasoner = new CompactReasoner({ videoDim: 16, textDim: 16 });
 * const runs = [[{ first: 0, last: 4 }, { first: 3, last: 8 }], [{ first: 2, last: 6 }]];
 * reasoner.forward({ video, query, runs }).start.shape; // [2, 2, 9]
 */
export class CompactReasoner extends Module implements Reasoner {
  private readonly steps: StepEncoder;
  private readonly head: CitationHead;
  private readonly options: Required<CompactReasonerOptions>;

  constructor(given: CompactReasonerOptions & ModelInputs) {
    super();
    const options = withDefaults(COMPACT_DEFAULTS, given);
    const { dim, heads, dropout, citationSoftness, idWeight, timeWeight, highlightWeight, gapPenalty } = options;
    expectHeads('CompactReasoner', dim, heads);
    expectDropout('CompactReasoner', dropout);
    expectWeights('CompactReasoner', {
      evidenceScale: options.evidenceScale,
      citationSoftness,
      idWeight,
      timeWeight,
      highlightWeight,
    });
    expectShares('CompactReasoner', { gapPenalty });
    this.options = options;
    const rng = new Rng(options.seed);
    try {
      this.steps = new StepEncoder({ ...options, seed: rng.seed() });
      this.head = new CitationHead({ ...options, layers: options.reasonerLayers, seed: rng.seed() });
    } catch (error) {
      this.dispose();
      throw error;
    }
  }

  /** `[B, T, videoDim]` and `[B, L, textDim]` to the logits of the citation, and of the boundaries given each unit. */
  forward(inputs: CompactInputs, ctx?: Context): CompactLogits {
    return tidy(() => this.reason({ ...inputs, video: this.steps.encodeVideo(inputs.video, ctx) }, ctx));
  }

  /** `α L_id`, and `β L_time`: the cross-entropy of both boundaries, given the units that should be cited. */
  loss(batch: ReasonerBatch, ctx?: Context): Losses {
    const { video, query, units, times, targets } = batch;
    const { cite, citationSoftness, idWeight, timeWeight, highlightWeight } = this.options;
    const runs = units.map((pool, row) => pool.map((unit) => toSteps(unit, times[row])));
    return tidy(() => {
      const logits = this.forward({ video, query, runs, evidence: batch.evidence?.values }, ctx);
      const [B, K, T] = logits.start.shape;
      const shares = citationShares(batch, K, citationSoftness);
      const likelihood = (boundary: tf.Tensor3D, side: keyof StepSpan): tf.Scalar => {
        const weights = new Float32Array(B * K * T);
        for (const [at, share] of shares.flat().entries())
          weights[at * T + targets[Math.floor(at / K)][0][side]] = share;
        return tf.sum(tf.mul(logSoftmax(boundary, video.mask), tf.tensor3d(weights, [B, K, T])));
      };
      return {
        ...(cite && { id: tf.mul(crossEntropy(logits.identity, tf.tensor2d(shares), logits.mask), idWeight) }),
        time: tf.mul(tf.add(likelihood(logits.start, 'first'), likelihood(logits.end, 'last')), -timeWeight / B),
        highlight: tf.mul(highlightLoss(logits.saliency, video.mask, targets), highlightWeight),
      };
    });
  }

  async read(features: Features, pool: EvidencePool): Promise<Reading> {
    const { units, time } = pool;
    const runs = [units.map((unit) => toSteps(unit, time))];
    const held = tidy(() => {
      const { video, evidence } = toTensors(features, pool);
      return { video: this.steps.encodeVideo(video), evidence };
    });
    const identify = async (text: EncodedText): Promise<Identification> => {
      const tensors = tidy(() => {
        const { identity, start, end, saliency } = this.reason({ ...held, runs, query: padTokens([text]) });
        return [softmax(identity), start, end, saliency, sigmoid(saliency)];
      });
      const [probabilities, starts, ends, highlight, scores] = await Promise.all(
        tensors.map((tensor) => tensor.data()),
      ).finally(() => tf.dispose(tensors));
      return {
        probabilities: Array.from(probabilities, (probability) => Math.min(probability, 1)),
        saliency: { step: time.step, scores: Array.from(scores) },
        measure: async (id, options) => {
          const [start, end] = [starts, ends].map((logits) => logits.subarray(id * time.steps, (id + 1) * time.steps));
          return decodeSpans(toBoundaries({ start, end, highlight }, this.options.gapPenalty), time, options);
        },
      };
    };
    return { identify, dispose: () => tf.dispose([held.video.values, held.evidence]) };
  }

  /** @param inputs - Its video is already encoded. */
  private reason(inputs: CompactInputs, ctx?: Context): CompactLogits {
    const { saliency, ...read } = this.steps.forward(inputs, ctx);
    return { ...this.head.forward({ ...inputs, ...read }, ctx), saliency };
  }
}
