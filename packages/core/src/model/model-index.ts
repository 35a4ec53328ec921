import type { Moment } from '@vtg/metrics';
import type {
  Extras,
  Features,
  FindOptions,
  Found,
  Grounder,
  GroundingModel,
  IndexOptions,
  VideoIndex,
} from '../contracts.js';
import { encodeQuery, expectFeatures, preprocess } from '../data/preprocess.js';
import { expectSameSentence } from '../data/sentences.js';
import { similarity } from '../data/similarity.js';
import { trim } from '../data/timeline.js';
import { expectTokensFor } from '../data/visual-tokens.js';
import type { EncodedText, TextEncoder } from '../encoder-contracts.js';
import { scoredBySaliency } from '../search/saliency-scores.js';
import { scoredBySimilarity } from '../search/similarity-grounder.js';
import { type WindowOptions, windowed } from '../search/windowed.js';
import { wrapIndex } from '../search/wrap-index.js';
import { expectAnswering, expectVideoEncoder } from './card.js';
import type { ModelCard } from './checkpoint.js';

/** A video of up to this many times the training length is seen whole. The longest training videos are about that long. */
const WHOLE_LENGTHS = 2;

/** How many windows stay indexed in a model that reads visual tokens. Each holds a language model's key-value cache. */
const KEPT_WINDOWS = 4;

/** Options of {@link Model.index}. */
export interface ModelIndexOptions extends IndexOptions {
  /**
   * Gives a short video, too, scores that compare with those of other videos, as a long one's windows always have. The
   * model's own assume that the event is there. Default false.
   */
  readonly comparable?: boolean;
}

/** Every window asks about the same query, and the encoder is asked once. Token features must be the sentence's own. */
function askedOnce(text: TextEncoder, sentences: Record<string, string>): TextEncoder {
  let last: { key: string; encoded: EncodedText[] } | undefined;
  const encode: TextEncoder['encode'] = async (texts, ids = []) => {
    const key = JSON.stringify([texts, text.precomputed && ids]);
    if (last?.key === key) return last.encoded;
    const encoded = await text.encode(texts, ids);
    if (text.precomputed)
      for (const [at, tokens] of encoded.entries()) await expectSameSentence(sentences, ids[at], texts[at], tokens);
    last = { key, encoded };
    return encoded;
  };
  return { id: text.id, dim: text.dim, precomputed: text.precomputed, encode };
}

/** The network behind its preprocessing. It sees a video whole, pooled to `maxSteps`. */
function seeingWhole<M extends Moment, X extends Extras>(
  network: GroundingModel<M, X>,
  { preprocessing }: ModelCard,
  text: TextEncoder,
): Grounder<M, string, X> {
  return {
    async index(features, indexOptions) {
      const video = await network.index(preprocess(features, preprocessing), indexOptions);
      const find = async (query: string, options?: FindOptions & X['options']): Promise<Found<M> & X['found']> => {
        const encoded = await encodeQuery(text, query, options?.id, preprocessing.maxTokens);
        if (!preprocessing.similarity) return video.find(encoded, options);
        return video.find({ ...encoded, similarity: similarity(features, encoded, preprocessing) }, options);
      };
      return wrapIndex(video, find);
    },
  };
}

/** The windows in which a model searches a long video whose steps are `step` seconds apart. */
export function windowOptions(
  { video, preprocessing: { maxSteps, tokenGrid } }: ModelCard,
  step: number,
): WindowOptions {
  const seconds = video.duration ?? maxSteps * step;
  return tokenGrid ? { seconds: Math.min(seconds, maxSteps * step), keep: KEPT_WINDOWS } : { seconds };
}

/** The length of a video's windows, if it is too long to be seen whole. Visual tokens are never pooled in use. */
export function windowSeconds(card: ModelCard, features: Features): number | undefined {
  const { tokenGrid, maxSteps } = card.preprocessing;
  const { seconds } = windowOptions(card, features.step);
  const isLong = (tokenGrid && trim(features).steps > maxSteps) || features.duration > WHOLE_LENGTHS * seconds;
  return isLong ? seconds : undefined;
}

/** A model's `index`. A long video goes through windows of the training length, which are ranked by scores that compare. */
export function indexerOf<M extends Moment, X extends Extras>(
  network: GroundingModel<M, X>,
  card: ModelCard,
  encoder: TextEncoder,
): (features: Features, options?: ModelIndexOptions) => Promise<VideoIndex<M, string, X>> {
  const { preprocessing } = card;
  const text = askedOnce(encoder, { ...card.text.sentences });
  const whole = seeingWhole(network, card, text);
  const sharesSpace = preprocessing.similarity && !preprocessing.videoBlind;
  const comparing = sharesSpace ? scoredBySimilarity(whole, [{ text }]) : scoredBySaliency(whole);
  return async (given, { comparable, ...options } = {}) => {
    expectAnswering(card);
    expectFeatures(given);
    expectTokensFor(encoder, given);
    expectVideoEncoder(card, given);
    // The similarity reads the values at each query, by when the caller may have changed them. Their encoder is checked.
    const features = preprocessing.similarity ? { ...given, values: given.values.slice(), encoder: undefined } : given;
    if (windowSeconds(card, features))
      return windowed(comparing, windowOptions(card, features.step)).index(features, options);
    return (comparable ? comparing : whole).index(features, options);
  };
}
