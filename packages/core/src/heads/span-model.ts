import * as tf from '@tensorflow/tfjs';
import type { Moment } from '@vtg/metrics';
import type { Batch, Features, FindOptions, Found, GroundingModel, Losses, Tokens, VideoIndex } from '../contracts.js';
import { padTokens } from '../data/tokens.js';
import type { EncodedText } from '../encoder-contracts.js';
import { Module } from '../nn/module.js';
import type { Context } from '../ops/context.js';
import { expectChoice, expectShapes, expectShares } from '../ops/expect.js';
import { padSequences, type Sequence } from '../ops/sequence.js';
import { tidy } from '../ops/tidy.js';
import { toBoundaries } from '../spans/boundaries.js';
import { DECODINGS, type Decoding, decodeSpans } from '../spans/decode.js';
import type { TimeBase } from '../spans/time-base.js';
import type { Pair, SpanLogits } from './parts.js';
import { boundaryLoss } from './span-losses.js';

/** `locate` is often a user's code. */
function checked(logits: SpanLogits, { mask }: Sequence): SpanLogits {
  if (!logits?.start || !logits.end)
    throw new TypeError('locate must give { start, end }, each a [B, T] tensor of logits.');
  expectShapes('locate', {
    mask: [mask, 'B T'],
    start: [logits.start, 'B T'],
    end: [logits.end, 'B T'],
    highlight: [logits.highlight, 'B T'],
  });
  return logits;
}

/** How a {@link SpanModel} turns its logits into moments. */
export interface SpanModelOptions {
  /** How spans are ranked. Default `'expected-iou'`. */
  readonly decoding?: Decoding;
  /** From 0 to 1: how much a span loses for each of its steps that has a low highlight. */
  readonly gapPenalty?: number;
}

/**
 * A model that scores each step as the start and as the end of the span. Write `locate`; it then trains and answers.
 * For logits `s` and `e`, and a true span from step `a` to step `b`, its loss is:
 *
 * ```math
 * L = -\log \mathrm{softmax}(s)_a - \log \mathrm{softmax}(e)_b
 * ```
 *
 * @example
 * class Gated extends SpanModel {
 *   edges = new Linear({ inputDim: 16, outputDim: 2 });
 *
 *   locate(pair: Pair) {
 *     const gated = tf.mul(pair.video.values, tf.expandDims(meanPool(pair.query), 1));
 *     const [start, end] = tf.unstack(this.edges.forward(gated), 2) as tf.Tensor2D[];
 *     return { start, end };
 *   }
 * }
 * new Gated().forward({ video, query }).start.shape; // [2, 9]
 */
export abstract class SpanModel extends Module implements GroundingModel {
  private readonly decoding: Decoding;
  private readonly gapPenalty: number;

  constructor({ decoding = 'expected-iou', gapPenalty = 0 }: SpanModelOptions = {}) {
    super();
    expectChoice('SpanModel', 'decoding', decoding, DECODINGS);
    expectShares('SpanModel', { gapPenalty });
    this.decoding = decoding;
    this.gapPenalty = gapPenalty;
  }

  /** The work that does not depend on the query, which an index does once. It keeps the steps. Default: none. */
  encodeVideo({ values, mask }: Sequence, _ctx?: Context): Sequence {
    return { values: tf.clone(values), mask };
  }

  /** @param pair - Its video comes from `encodeVideo`. */
  abstract locate(pair: Pair<Tokens>, ctx?: Context): SpanLogits;

  /** `[B, T, videoDim]` and `[B, L, textDim]` to logits over the steps. */
  forward({ video, query }: Pair<Tokens>, ctx?: Context): SpanLogits {
    return tidy(() => checked(this.locate({ video: this.encodeVideo(video, ctx), query }, ctx), video));
  }

  loss(batch: Batch, _prepared?: unknown, ctx?: Context): Losses {
    return tidy(() => ({ boundary: boundaryLoss(this.forward(batch, ctx), batch.video.mask, batch.targets) }));
  }

  async index(features: Features): Promise<VideoIndex<Moment, EncodedText>> {
    const time = { steps: features.steps, step: features.step, duration: features.duration };
    const video = tidy(() => this.encodeVideo(padSequences([features])));
    const dispose = (): void => video.values.dispose();
    return { find: (query, options) => this.answer(video, time, query, options), dispose, [Symbol.dispose]: dispose };
  }

  private async answer(video: Sequence, time: TimeBase, text: EncodedText, options?: FindOptions): Promise<Found> {
    if (video.values.isDisposed) throw new Error('find: this index has been disposed.');
    const tensors = tidy(() => {
      const { start, end, highlight } = checked(this.locate({ video, query: padTokens([text]) }), video);
      return highlight ? [start, end, highlight] : [start, end];
    });
    const [start, end, highlight] = await Promise.all(tensors.map((tensor) => tensor.data())).finally(() =>
      tf.dispose(tensors),
    );
    const boundaries = toBoundaries({ start, end, highlight }, this.gapPenalty);
    const moments = decodeSpans(boundaries, time, { ...options, decoding: this.decoding });
    if (!highlight) return { moments };
    return {
      moments,
      saliency: { step: time.step, scores: Array.from(highlight, (logit) => 1 / (1 + Math.exp(-logit))) },
    };
  }
}
