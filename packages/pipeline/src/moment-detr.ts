// Moment-DETR (Lei, Berg and Bansal, NeurIPS 2021), from public parts alone. Copy this file to start a variant.
import * as tf from '@tensorflow/tfjs';
import * as vtg from '@vtg/core';

/** Options of {@link MomentDetr}. */
export interface MomentDetrOptions extends vtg.ContentOptions {
  /** The model's width. Default 64. */
  readonly dim?: number;
  /** The attention heads. Default 4. */
  readonly heads?: number;
  /** The layers of the encoder, and of the decoder. Default 2. */
  readonly layers?: number;
  /** `N`, the moment queries. An answer has at most this many moments. Default 10. */
  readonly queries?: number;
  /** The dropout rate in the Transformer. Default 0. */
  readonly dropout?: number;
  /** The dropout rate of the features and the word vectors. Default 0.5. */
  readonly inputDropout?: number;
  /** Whether the Transformer is pre-norm, which learns faster. Default true. */
  readonly normFirst?: boolean;
  /** Whether each query's span is an offset from a fixed span of its own, as in later DETRs. Default true. */
  readonly anchors?: boolean;
  /** Whether a moment's score learns its overlap with the true spans, and not whether it was matched. Default true. */
  readonly iouScores?: boolean;
  /** The weight of the saliency loss. Default 4. */
  readonly saliencyWeight?: number;
}

/** What {@link MomentDetr} predicts. */
export interface MomentDetrOutput extends vtg.MomentSet {
  /** The sets of the decoder's earlier layers, which only the loss reads. */
  readonly auxiliary: readonly vtg.MomentSet[];
  /** `[B, T, dim]`: the video, as the encoder leaves it. */
  readonly clips: vtg.Sequence;
  /** `[B, T]`. */
  readonly saliency: tf.Tensor2D;
}

const NETWORK = { dim: 64, heads: 4, layers: 2, queries: 10, normFirst: true, anchors: true };
const REGULARISERS = { dropout: 0, inputDropout: 0.5, contentScale: 0.1, contentDropout: 0.5 };
const DEFAULTS = { ...NETWORK, ...REGULARISERS, iouScores: true, saliencyWeight: 4 };

/** The paper's λ, in the matching cost and in the loss, and the weight of a background moment. */
const WEIGHTS = { l1: 10, giou: 1, class: 4, background: 0.1 };

/** `[B, T, 2]`: where each clip starts and ends, from -3 to 3 over its video. On a smaller scale, learning is slower. */
function endpoints({ lengths, shape: [B, T] }: vtg.Mask): tf.Tensor3D {
  const edges = tf.add(tf.reshape(tf.range(0, T), [1, T, 1]), [0, 1]);
  return tf.sub(tf.div(tf.mul(edges, 6), tf.tensor3d([...lengths], [B, 1, 1])), 3);
}

/** Makes `[B, N, 2]` logits into small offsets from `N` evenly spaced spans, each about a fifth of the video wide. */
function anchored(offsets: tf.Tensor3D): tf.Tensor3D {
  const N = offsets.shape[1];
  const anchors = Array.from({ length: N }, (_, n) => [Math.log((n + 0.5) / (N - n - 0.5)), -1.5]);
  return tf.add(tf.mul(offsets, 0.3), anchors);
}

/**
 * Matches each layer's set with the true spans, and sums the layers' losses. In the paper, a moment that gets no span is
 * background. The sets are stacked into one batch, which is faster than a pass for each.
 */
function setLosses(sets: readonly vtg.MomentSet[], batch: vtg.Batch, iouScores: boolean): vtg.Losses {
  const spans = tf.concat(sets.map((set) => set.spans)); // [B, N, 2], where B counts the rows of every set
  const logits = tf.concat(sets.map((set) => set.logits)); // [B, N]
  const truth = vtg.toCenterWidth({ spans: sets.flatMap(() => batch.spans), times: sets.flatMap(() => batch.times) });
  const l1 = tf.mul(WEIGHTS.l1, vtg.pairwiseL1(spans, truth.values)); // [B, N, M]
  const giou = vtg.pairwiseGiou(spans, truth.values); // [B, N, M]
  const chance = tf.mul(WEIGHTS.class, tf.expandDims(vtg.sigmoid(logits), 2)); // [B, N, 1]
  const matches = vtg.hungarianMatch(tf.sub(l1, tf.add(tf.mul(WEIGHTS.giou, giou), chance)), truth.mask);
  const target = vtg.stopGradient(giou, () => tf.max<tf.Tensor2D>(iouScores ? tf.relu(giou) : matches, 2)); // [B, N]
  const weights = iouScores ? undefined : tf.maximum<tf.Tensor2D>(target, WEIGHTS.background);
  return {
    l1: tf.mul(sets.length * WEIGHTS.l1, vtg.spanL1Loss(spans, truth.values, matches)),
    giou: tf.mul(sets.length * WEIGHTS.giou, vtg.giouLoss(spans, truth.values, matches)),
    class: tf.mul(sets.length * WEIGHTS.class, vtg.binaryCrossEntropy(logits, target, undefined, weights)),
  };
}

/** Clips in a moment rank above those outside, and among them, the higher rated above the lower. */
function saliencyLoss(scores: tf.Tensor2D, { video, targets, saliency }: vtg.Batch): tf.Scalar {
  const steps = [...Array(scores.shape[1]).keys()];
  const inside = targets.map((spans) => steps.map((t) => spans.some(({ first, last }) => first <= t && t <= last)));
  const placed = vtg.marginRankingLoss(scores, inside, { mask: video.mask });
  if (!saliency?.some(Boolean)) return placed;
  return tf.add(placed, vtg.marginRankingLoss(scores, saliency, { mask: vtg.Mask.from(inside) }));
}

/**
 * Moment-DETR (Lei et al., NeurIPS 2021). An encoder reads the clips `V` and the words `Q` as one sequence. A decoder turns
 * `N` learned queries into moments, each with a centre `c`, a width `w` and a score `p`. With `anchors` and `iouScores`,
 * which are not in the paper, it needs far fewer updates.
 *
 * ```math
 * \begin{aligned}
 * E &= \mathrm{Encoder}([V; Q]), \qquad (c, w, p)_{1..N} = \mathrm{Heads}(\mathrm{Decoder}(\mathit{queries}, E)) \\
 * L &= 10 L_\text{L1} + L_\text{GIoU} + 4 L_\text{class} + \mathit{saliencyWeight} \cdot L_\text{saliency}
 * \end{aligned}
 * ```
 *
 * @example
 * new MomentDetr({ videoDim: 16, textDim: 16, dim: 8 }).forward({ video, query }).spans.shape; // [2, 10, 2]
 */
export class MomentDetr extends vtg.SetModel {
  readonly video: vtg.InputProjection;
  readonly query: vtg.InputProjection;
  readonly similarity?: vtg.SimilarityInput;
  readonly endpoints: vtg.Linear;
  readonly encoder: readonly vtg.TransformerEncoderLayer[];
  readonly encoderNorm?: vtg.LayerNorm;
  readonly queries: vtg.Embedding;
  readonly decoder: readonly vtg.TransformerDecoderLayer[];
  readonly decoderNorm: vtg.LayerNorm;
  readonly spanHead: vtg.Mlp;
  readonly classHead: vtg.Linear;
  readonly saliencyHead: vtg.Linear;
  private readonly options: typeof DEFAULTS;

  constructor({ videoDim, textDim, similarity, seed, ...given }: MomentDetrOptions & vtg.ModelInputs) {
    super();
    this.options = { ...DEFAULTS, ...given };
    const { dim, layers, queries, inputDropout, saliencyWeight, ...rest } = this.options;
    if (!(Number.isInteger(layers) && layers >= 1 && saliencyWeight >= 0))
      throw new RangeError('MomentDetr: layers must be a whole number of at least 1, and saliencyWeight 0 or more.');
    const rng = new vtg.Rng(seed);
    const layer = () => ({ ...rest, dim, activation: 'relu' as const, seed: rng.seed() });
    const sizes = (inputDim: number, outputDim: number) => ({ inputDim, outputDim, seed: rng.seed() });
    this.video = new vtg.InputProjection({ ...layer(), inputDim: videoDim, dropout: inputDropout });
    this.query = new vtg.InputProjection({ ...layer(), inputDim: textDim, dropout: inputDropout, learnUnknown: true });
    if (similarity) this.similarity = new vtg.SimilarityInput(layer());
    this.endpoints = new vtg.Linear(sizes(2, dim));
    this.encoder = Array.from({ length: layers }, () => new vtg.TransformerEncoderLayer(layer()));
    if (rest.normFirst) this.encoderNorm = new vtg.LayerNorm({ dim });
    this.queries = new vtg.Embedding({ count: queries, dim, seed: rng.seed() });
    this.decoder = Array.from({ length: layers }, () => new vtg.TransformerDecoderLayer(layer()));
    this.decoderNorm = new vtg.LayerNorm({ dim });
    this.spanHead = new vtg.Mlp({ ...sizes(dim, 2), hiddenDim: dim });
    this.classHead = new vtg.Linear(sizes(dim, 1));
    this.saliencyHead = new vtg.Linear(sizes(dim, 1));
  }

  /** `[B, T, videoDim]` and `[B, L, textDim]` to a set of moments and a saliency curve. */
  forward(pair: vtg.Pair<vtg.Tokens>, ctx?: vtg.Context): MomentDetrOutput {
    return vtg.tidy(() => {
      const memory = this.encode(this.project(pair, ctx), ctx); // [B, T + L, dim]
      const clips = { values: tf.slice(memory.values, 0, [...pair.video.mask.shape]), mask: pair.video.mask };
      const saliency = tf.squeeze<tf.Tensor2D>(this.saliencyHead.forward(clips.values), [2]);
      const sets = this.decode(memory, ctx);
      return { ...sets[sets.length - 1], auxiliary: sets.slice(0, -1), clips, saliency };
    });
  }

  /** Brings the clips and the words to the model's width. */
  protected project({ video, query }: vtg.Pair<vtg.Tokens>, ctx?: vtg.Context): vtg.Pair {
    const pair = { video: this.video.forward(video, ctx), query: this.query.forward(query, ctx) };
    return this.similarity?.forward({ ...pair, similarity: query.similarity }, ctx) ?? pair;
  }

  private encode({ video, query }: vtg.Pair, ctx?: vtg.Context): vtg.Positioned {
    const values = tf.add<tf.Tensor3D>(video.values, this.endpoints.forward(endpoints(video.mask)));
    const positions = tf.concat([vtg.sinePositions(video.mask, values.shape[2]), tf.zerosLike(query.values)], 1);
    let x = vtg.concatSequences([{ values, mask: video.mask }, query]);
    for (const layer of this.encoder) x = layer.forward({ ...x, positions }, ctx);
    return { values: this.encoderNorm?.forward(x.values) ?? x.values, mask: x.mask, positions };
  }

  private decode(memory: vtg.Positioned, ctx?: vtg.Context): vtg.MomentSet[] {
    const [[B], [N]] = [memory.mask.shape, this.queries.weight.shape];
    const positions = tf.tile(tf.expandDims<tf.Tensor3D>(this.queries.weight), [B, 1, 1]); // [B, N, dim]
    // DETR starts from zeros, on which the first self-attention could learn nothing.
    let x = { values: tf.mul<tf.Tensor3D>(positions, 0.1), mask: vtg.Mask.full(B, N) };
    return this.decoder.map((layer) => {
      x = layer.forward({ target: { ...x, positions }, memory }, ctx);
      const moments = this.decoderNorm.forward(x.values);
      const [spans, logits] = [this.spanHead.forward(moments), this.classHead.forward(moments)];
      return { spans: vtg.sigmoid(this.options.anchors ? anchored(spans) : spans), logits: tf.squeeze(logits, [2]) };
    });
  }

  /** The losses of every decoder layer, summed by name, and the saliency loss. */
  loss(batch: vtg.Batch, _prepared?: unknown, ctx?: vtg.Context): vtg.Losses {
    return vtg.tidy(() => {
      const output = this.forward(batch, ctx);
      const saliency = tf.mul<tf.Scalar>(this.options.saliencyWeight, saliencyLoss(output.saliency, batch));
      return { ...setLosses([output, ...output.auxiliary], batch, this.options.iouScores), saliency };
    });
  }
}

/** The definition of {@link MomentDetr}, for the trainer and for `loadModel`. */
export const momentDetr: vtg.ModelDefinition<MomentDetrOptions> = {
  kind: 'moment-detr',
  version: 1,
  defaults: DEFAULTS,
  settings: { trainer: { epochs: 25, rate: 2e-3, weightDecay: 0.1, beta2: 0.98 } },
  presets: {
    paper: {
      model: {
        dim: 256,
        heads: 8,
        dropout: 0.1,
        normFirst: false,
        anchors: false,
        iouScores: false,
        saliencyWeight: 1,
      },
      data: { normalize: 'unit', similarity: false, crop: 0, batchSize: 32 },
      trainer: { epochs: 200, rate: 1e-4, schedule: 'constant', warmup: 0, weightDecay: 1e-4, beta2: 0.999, clip: 0.1 },
    },
  },
  create: (options) => new MomentDetr(options),
};
