import * as tf from '@tensorflow/tfjs';
import { type Moment, suppress } from '@vtg/metrics';
import type { Batch, Features, FindOptions, Found, GroundingModel, Losses, Tokens, VideoIndex } from '../contracts.js';
import { padTokens } from '../data/tokens.js';
import type { EncodedText } from '../encoder-contracts.js';
import type { Pair } from '../heads/parts.js';
import { Module } from '../nn/module.js';
import { sigmoid } from '../ops/activations.js';
import type { Context } from '../ops/context.js';
import { expectShapes } from '../ops/expect.js';
import { padSequences, type Sequence } from '../ops/sequence.js';
import { tidy } from '../ops/tidy.js';
import { type TimeBase, toSeconds, toSteps } from '../spans/time-base.js';
import { fromCenterWidth } from './center-width.js';

/** `N` moments for each row of a batch, in no order. */
export interface MomentSet {
  /** `[B, N, 2]`: each moment's centre and width, as shares of its video. */
  readonly spans: tf.Tensor3D;
  /** `[B, N]`: the logit of each moment's score. */
  readonly logits: tf.Tensor2D;
  /** `[B, T]` logits: how well each step fits the query. */
  readonly saliency?: tf.Tensor2D;
}

/** `forward` is often a user's code. */
function checked(set: MomentSet, { mask }: Sequence): MomentSet {
  if (!set?.spans || !set.logits) throw new TypeError('forward must give { spans, logits }, of [B, N, 2] and [B, N].');
  expectShapes('forward', {
    mask: [mask, 'B T'],
    spans: [set.spans, 'B N 2'],
    logits: [set.logits, 'B N'],
    saliency: [set.saliency, 'B T'],
  });
  return set;
}

/**
 * A model that predicts a set of moments, as DETR does. Write `forward` and `loss`; it then trains and answers. An answer
 * rounds each span to whole steps, and ranks the spans by their scores:
 *
 * ```math
 * \mathit{score}_n = \sigma(\mathit{logit}_n)
 * ```
 *
 * @example
 * class Guess extends SetModel {
 *   head = new Linear({ inputDim: 16, outputDim: 3 });
 *
 *   forward(pair: Pair) {
 *     const [spans, logits] = tf.split(this.head.forward(pair.video.values), [2, 1], 2) as tf.Tensor3D[];
 *     return { spans: sigmoid(spans), logits: tf.squeeze<tf.Tensor2D>(logits, [2]) };
 *   }
 *
 *   loss(batch: Batch) {
 *     const [{ spans }, truth] = [this.forward(batch), toCenterWidth(batch)];
 *     return { l1: spanL1Loss(spans, truth.values, hungarianMatch(pairwiseL1(spans, truth.values), truth.mask)) };
 *   }
 * }
 * new Guess().forward({ video, query }).spans.shape; // [2, 9, 2]
 */
export abstract class SetModel extends Module implements GroundingModel {
  /** `[B, T, videoDim]` and `[B, L, textDim]` to a set of moments. */
  abstract forward(pair: Pair<Tokens>, ctx?: Context): MomentSet;

  abstract loss(batch: Batch, prepared?: unknown, ctx?: Context): Losses;

  async index(features: Features): Promise<VideoIndex<Moment, EncodedText>> {
    const time = { steps: features.steps, step: features.step, duration: features.duration };
    const video = padSequences([features]);
    const dispose = (): void => video.values.dispose();
    return { find: (query, options) => this.answer(video, time, query, options), dispose, [Symbol.dispose]: dispose };
  }

  private async answer(video: Sequence, time: TimeBase, text: EncodedText, options: FindOptions = {}): Promise<Found> {
    if (video.values.isDisposed) throw new Error('find: this index has been disposed.');
    const tensors = tidy(() => {
      const { spans, logits, saliency } = checked(this.forward({ video, query: padTokens([text]) }), video);
      return [tf.clone(spans), sigmoid(logits), ...(saliency ? [sigmoid(saliency)] : [])];
    });
    const [spans, chances, curve] = await Promise.all(tensors.map((tensor) => tensor.data())).finally(() =>
      tf.dispose(tensors),
    );
    const all = Array.from(chances, (score, at) => {
      const span = fromCenterWidth([spans[2 * at], spans[2 * at + 1]], time);
      return { ...toSeconds(toSteps(span, time), time), score };
    });
    const moments = suppress(all, { limit: options.limit ?? 1, threshold: options.overlap });
    return curve ? { moments, saliency: { step: time.step, scores: Array.from(curve) } } : { moments };
  }
}
