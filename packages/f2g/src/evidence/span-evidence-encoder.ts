import * as tf from '@tensorflow/tfjs';
import {
  type Context,
  expectShapes,
  LayerNorm,
  Linear,
  Mask,
  Module,
  parameter,
  Rng,
  type Seeded,
  type Sequence,
  type StepSpan,
  tidy,
} from '@vtg/core';
import { expectCounts, expectDropout, expectHeads, maskOfBatch } from '@vtg/core/internal';
import { CrossAttentionLayer } from '../cross-attention-layer.js';
import { defaultHeads } from '../heads.js';
import { repeated } from '../steps.js';

/** Options of {@link SpanEvidenceEncoder}. */
export interface SpanEvidenceEncoderOptions extends Seeded {
  /** The width of the latents. */
  readonly dim: number;
  /** The width of the tokens. Default: `dim`. */
  readonly outputDim?: number;
  /** `M`, the tokens for each span. Default 4. */
  readonly tokens?: number;
  /** The number of cross-attention layers. Default 2. */
  readonly layers?: number;
  /** The number of attention heads. It must divide `dim`. Default 8, or fewer if `dim` needs that. */
  readonly heads?: number;
  /** The dropout rate in training. Default 0. */
  readonly dropout?: number;
}

/** The evidence tokens of a batch of pools. */
export interface Evidence {
  /** `[B, K, M, D]`. */
  readonly values: tf.Tensor4D;
  /** `[B, K]`: rows may have fewer than K spans. */
  readonly mask: Mask;
}

/** `[B · K, T]`: the real steps of each span. A span that is missing has none. */
function cropMask(mask: Mask, spans: readonly (readonly StepSpan[])[], K: number): Mask {
  const [B, T] = mask.shape;
  if (spans?.length !== B || K === 0) {
    throw new RangeError(`SpanEvidenceEncoder: spans must hold a list of { first, last } for each of the ${B} videos.`);
  }
  const isRun = ({ first, last }: StepSpan): boolean =>
    Number.isInteger(first) && Number.isInteger(last) && first >= 0 && first <= last && last < T;
  const wrong = spans.flat().find((span) => !isRun(span));
  if (wrong) {
    throw new RangeError(
      `SpanEvidenceEncoder: a span must be { first, last } in steps from 0 to ${T - 1}, but one is ${JSON.stringify(wrong)}. toSteps converts seconds.`,
    );
  }
  return Mask.from(
    Array.from({ length: B * K }, (_, at) => {
      const row = Math.floor(at / K);
      const span = spans[row][at % K];
      return Array.from(
        { length: T },
        (_, step) => span && step >= span.first && step <= span.last && mask.isReal(row, step),
      );
    }),
  );
}

/**
 * The Span Evidence Encoder of F2G (Eq. 13-14), a Q-Former: M learned queries `B` read the latents inside a span
 * through stacked cross-attention. All spans of all videos go through as one batch.
 *
 * ```math
 * P_k = \mathrm{Linear}(\mathrm{LN}(\mathrm{MHCAStack}(B, \mathrm{Crop}(U, T_k))))
 * ```
 *
 * @example
 * const see = new SpanEvidenceEncoder({ dim: 16, tokens: 4 });
 * const spans = [[{ first: 0, last: 4 }, { first: 3, last: 8 }], [{ first: 2, last: 6 }]];
 * see.forward({ latents: video, spans }).values.shape; // [2, 2, 4, 16]
 */
export class SpanEvidenceEncoder extends Module {
  /** `B` of Eq. 14: `[M, dim]`. */
  readonly queries: tf.Variable;
  private readonly layers: readonly CrossAttentionLayer[];
  readonly norm: LayerNorm;
  readonly output: Linear;

  constructor(options: SpanEvidenceEncoderOptions) {
    super();
    const { dim, outputDim = dim, tokens = 4, layers = 2, heads = defaultHeads(dim), dropout = 0 } = options;
    expectHeads('SpanEvidenceEncoder', dim, heads);
    expectCounts('SpanEvidenceEncoder', { outputDim, tokens, layers });
    expectDropout('SpanEvidenceEncoder', dropout);
    const rng = new Rng(options.seed);
    this.queries = parameter([tokens, dim], () => rng.normal() / Math.sqrt(dim));
    this.layers = Array.from(
      { length: layers },
      () => new CrossAttentionLayer({ dim, heads, dropout, seed: rng.seed() }),
    );
    this.norm = new LayerNorm({ dim });
    this.output = new Linear({ inputDim: dim, outputDim, seed: rng.seed() });
  }

  /**
   * @param inputs.latents - `[B, T, dim]`.
   * @param inputs.spans - Up to K runs of steps for each video.
   * @returns `[B, K, M, outputDim]`.
   */
  forward(
    { latents, spans }: { readonly latents: Sequence; readonly spans: readonly (readonly StepSpan[])[] },
    ctx?: Context,
  ): Evidence {
    const { B, M } = expectShapes('SpanEvidenceEncoder', {
      queries: [this.queries, 'M D'],
      latents: [latents, 'B T D'],
    });
    const counts = Array.isArray(spans) && spans.every(Array.isArray) ? spans.map(({ length }) => length) : [];
    const mask = maskOfBatch(counts, ctx);
    const [, K] = mask.shape;
    const crops = { values: latents.values, mask: cropMask(latents.mask, spans, K) };
    const values = tidy(() => {
      let tokens = repeated(this.queries, B * K); // [B · K, M, D]
      for (const layer of this.layers) tokens = layer.forward(tokens, crops, ctx);
      return tf.reshape<tf.Rank.R4>(this.output.forward(this.norm.forward(tokens)), [B, K, M, -1]);
    });
    return { values, mask };
  }
}
