import * as tf from '@tensorflow/tfjs';
import {
  type Context,
  expectShapes,
  type Fuser,
  type FuserInputs,
  type FuserLogits,
  type Fusion,
  Linear,
  type Losses,
  type Mask,
  Module,
  type Proposals,
  QueryFusion,
  Rng,
  relu,
  type Sequence,
  sigmoid,
  type Targets,
  tidy,
} from '@vtg/core';
import { expectCounts, expectShares, expectWeights } from '@vtg/core/internal';
import { firstRows } from '../rows.js';
import type { ElasticOptions } from './elastic-labels.js';
import { GuidedLayer } from './guided-layer.js';
import { EmbLayer, type EmbLayerOptions } from './layer.js';
import { elasticHighlightLoss, rankingLoss } from './losses.js';
import { boundaryGuides, proposalMap, proposalSpans } from './proposal-map.js';
import { ProposalRanker } from './proposal-ranker.js';

/** Options of {@link EmbFuser}. */
export interface EmbFuserOptions extends EmbLayerOptions, ElasticOptions {
  /** The steps in one block of the proposal map. Default 8. */
  readonly blockSize?: number;
  /** Of the frames' guided layers. Default 7. */
  readonly kernelSize?: number;
  /** The weight of the highlight loss. Default 5. */
  readonly highlightWeight?: number;
  /** The weight of the ranking loss. Default 1. */
  readonly rankingWeight?: number;
}

/** The proposals attend to each other, so their cost grows with the fourth power of the blocks. */
const MOST_BLOCKS = 64;

/** The frames or the proposals: three guided layers, the query's own last two, and the fusion of both. */
interface Branch {
  readonly video: readonly GuidedLayer[];
  readonly query: readonly EmbLayer[];
  readonly fusion: QueryFusion;
}

/** A branch's fused features, `[B, T or P, dim]`, from its video after the first and after the third layer. */
function fuse(
  { query, fusion }: Branch,
  words: Sequence,
  [first, , third]: readonly Sequence[],
  ctx?: Context,
): tf.Tensor3D {
  const informed = query[1].forward({ x: query[0].forward({ x: words, source: first }, ctx) }, ctx);
  return relu(fusion.forward({ video: third, query: informed }, ctx).values);
}

/**
 * EMB up to its predictor. The frames, the proposals and the words each pass self-, cross- and self-attention. The
 * frame branch, below, gives the features, gated by their highlight; the proposal branch, which it never reads, only
 * ranks proposals. `G` is a {@link GuidedLayer} and `E` an {@link EmbLayer}.
 *
 * ```math
 * \begin{aligned}
 * V_1 &= G(V), \qquad Q_1 = E(Q) \\
 * J &= \mathrm{ReLU}(\mathrm{QueryFusion}(G(G(V_1, Q_1)), E(E(Q_1, V_1)))) \\
 * h_t &= \mathrm{Linear}(J_t), \qquad F_t = \sigma(h_t) \, J_t
 * \end{aligned}
 * ```
 *
 * @example
 * new EmbFuser({ dim: 16, blockSize: 3 }).forward({ video, query }).features.values.shape; // [2, 9, 16]
 */
export class EmbFuser extends Module implements Fuser {
  readonly words: EmbLayer;
  private readonly frames: Branch;
  private readonly proposals: Branch;
  readonly highlight: Linear;
  readonly ranker: ProposalRanker;
  private readonly settings: Required<
    Pick<EmbFuserOptions, 'blockSize' | 'elasticity' | 'highlightWeight' | 'rankingWeight'>
  >;

  constructor({
    blockSize = 8,
    kernelSize = 7,
    elasticity = 0.5,
    highlightWeight = 5,
    rankingWeight = 1,
    ...options
  }: EmbFuserOptions) {
    super();
    expectCounts('EmbFuser', { blockSize, kernelSize });
    expectWeights('EmbFuser', { highlightWeight, rankingWeight });
    expectShares('EmbFuser', { elasticity });
    const rng = new Rng(options.seed);
    const seeded = (): EmbLayerOptions => ({ ...options, seed: rng.seed() });
    const branch = (kernelSize: number): Branch => ({
      video: Array.from({ length: 3 }, () => new GuidedLayer({ ...seeded(), kernelSize })),
      query: Array.from({ length: 2 }, () => new EmbLayer(seeded())),
      fusion: new QueryFusion(seeded()),
    });
    this.words = new EmbLayer(seeded());
    this.frames = branch(kernelSize);
    this.proposals = branch(1);
    this.highlight = new Linear({ inputDim: options.dim, outputDim: 1, seed: rng.seed() });
    this.ranker = new ProposalRanker(seeded());
    this.settings = { blockSize, elasticity, highlightWeight, rankingWeight };
  }

  /** Nothing: the proposal map needs the video as it comes. */
  encodeVideo({ values, mask }: Sequence): Sequence {
    return { values: tf.clone(values), mask };
  }

  forward({ video, query, proposalRows }: FuserInputs, ctx?: Context): Fusion {
    const { B, T } = expectShapes('EmbFuser', { video: [video, 'B T D'], query: [query, 'B L D'] });
    const rows = proposalRows ?? B;
    const { blockSize } = this.settings;
    if (rows > 0 && T > MOST_BLOCKS * blockSize) {
      throw new RangeError(
        `EmbFuser: ${T} steps are more than ${MOST_BLOCKS} blocks of ${blockSize}. Set blockSize to about ${Math.ceil(T / 16)}, or lower maxSteps.`,
      );
    }
    return tidy(() => {
      const words = this.words.forward({ x: query }, ctx);
      const frames = [video];
      for (const [at, layer] of this.frames.video.entries()) {
        frames.push(layer.forward({ x: frames[at], source: at === 1 ? words : undefined }, ctx));
      }
      const fused = fuse(this.frames, words, frames.slice(1), ctx); // [B, T, D]
      const highlight = this.highlight.forward(fused); // [B, T, 1]
      const guides = rows > 0 && frames.slice(0, 3).map((x) => firstRows(x, rows));
      return {
        features: { values: tf.mul(fused, sigmoid(highlight)), mask: video.mask },
        highlight: tf.reshape(highlight, [B, T]),
        ...(guides && { proposals: this.propose(guides, firstRows(words, rows), ctx) }),
      };
    });
  }

  loss({ highlight, proposals }: FuserLogits, mask: Mask, targets: Targets, ctx?: Context): Losses {
    if (!highlight || !proposals)
      throw new TypeError('EmbFuser: the loss needs the highlight and the proposals that forward gave.');
    const { elasticity, highlightWeight, rankingWeight } = this.settings;
    return tidy(() => ({
      highlight: tf.mul(
        elasticHighlightLoss(highlight, proposals, mask, targets, ctx?.progress ?? 0, elasticity),
        highlightWeight,
      ),
      ranking: tf.mul(rankingLoss(proposals, mask, targets), rankingWeight),
    }));
  }

  /** @param frames - The input of each of the frame branch's layers. */
  private propose(frames: readonly Sequence[], words: Sequence, ctx?: Context): Proposals {
    const { blockSize } = this.settings;
    const maps = [proposalMap(frames[0], blockSize)];
    for (const [at, layer] of this.proposals.video.entries()) {
      const guides = boundaryGuides(frames[at], blockSize);
      maps.push(layer.forward({ x: maps[at], guides, source: at === 1 ? words : undefined }, ctx));
    }
    const fused = { values: fuse(this.proposals, words, maps.slice(1), ctx), mask: maps[0].mask };
    return { logits: this.ranker.forward(fused), spans: proposalSpans(frames[0].mask.shape[1], blockSize) };
  }
}
