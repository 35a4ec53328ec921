import * as tf from '@tensorflow/tfjs';
import {
  decodeCheckpoint,
  expectAnswering,
  expectVideoEncoder,
  type FeatureSource,
  loadModel,
  type Model,
  type ModelCard,
  needsLanguageModel,
  scoredBySimilarity,
  type TextEncoder,
  windowed,
} from '@vtg/core';
import { useFastBackend } from '@vtg/kernels';
import { builtInModels } from '../models.js';
import type { FinderOptions } from './contracts.js';
import type { Encoder } from './encoder.js';
import { encoderOf, type Method } from './method.js';
import { FRAME_STEP, type ReaderContext } from './reader.js';
import { channelOf, threshold } from './scores.js';

/** No query within a model's limit has more characters than this for each token. */
const LONGEST_TOKEN = 100;

/** How to make the model's features. `shared` is its text encoder, if that also made them. */
function sourceOf({ video }: ModelCard, { clip, frames }: FinderOptions, shared?: Encoder): FeatureSource {
  if ((video.parts?.length ?? 1) > 1)
    throw new Error('the model was trained on several kinds of features at once, which a finder cannot make.');
  const source: FeatureSource | undefined =
    clip !== undefined
      ? { model: clip, reads: 'frames' }
      : shared
        ? { model: shared.name, reads: video.source?.reads ?? (shared.model.loadFrames ? 'frames' : 'words') }
        : video.source;
  if (!source)
    throw new Error(
      'the model does not name the encoder that made its features. If that was a CLIP model, give it with --clip, or the option clip.',
    );
  if (frames === false && source.reads === 'frames')
    throw new Error('the model reads frames, so it cannot search words alone.');
  return source;
}

/** The longest beginning of a query that has at most `most` tokens. */
async function cut(query: string, text: TextEncoder, most: number): Promise<string> {
  const characters = [...query.slice(0, most * LONGEST_TOKEN)];
  const first = (count: number): string => characters.slice(0, count).join('');
  const fits = async (count: number): Promise<boolean> => (await text.encode([first(count)]))[0].steps <= most;
  if (await fits(characters.length)) return first(characters.length);
  let [good, bad] = [1, characters.length];
  while (bad - good > 1) {
    const middle = (good + bad) >> 1;
    if (await fits(middle)) good = middle;
    else bad = middle;
  }
  return first(good);
}

/** Searches with a checkpoint, in windows as long as its training videos. */
export async function trained(
  bytes: Uint8Array,
  options: FinderOptions,
  { platform, encoders }: ReaderContext,
): Promise<Method> {
  const { card } = decodeCheckpoint(bytes);
  expectAnswering(card);
  const models = options.definition ? [options.definition] : builtInModels;
  const definition = models.find(({ kind }) => kind === card.kind);
  if (!definition)
    throw new Error(
      `the model is of the kind "${card.kind}". Give its definition with --definition, or the option definition.`,
    );
  expectVideoEncoder(card, { step: options.step });
  const location = options.text ?? card.text.location;
  if (location === undefined)
    throw new Error(
      `the model does not name the place of its text encoder, ${card.text.id}. Give it with --text, or the option text.`,
    );
  // An app that has chosen a backend keeps it.
  if (!tf.getBackend()) await useFastBackend({ threads: options.threads });

  const own = await platform.openText(location, card, needsLanguageModel(definition, card.options));
  let model: Model | undefined;
  const dispose = (): void => {
    model?.dispose();
    own?.[Symbol.dispose]?.();
  };
  try {
    if (own?.precomputed)
      throw new Error('the model was trained on stored token features, so it cannot read a new sentence.');
    const pretrained = own ? undefined : await encoders.get(location);
    const text = own ?? (await (pretrained as Encoder).queries.get());
    const shared = card.video.encoder === card.text.id ? pretrained : undefined;
    const source = sourceOf(card, options, shared);
    model = await loadModel(bytes, { models, encoders: [text] });
    expectVideoEncoder(card, { encoder: (await encoders.get(source.model)).model.id });

    const step = options.step ?? card.video.step ?? FRAME_STEP;
    const reading = { [source.reads]: source.model, step };
    const scored = shared ? scoredBySimilarity(model, [await channelOf(shared)]) : model;
    const grounder = windowed(scored, { seconds: card.video.duration ?? card.preprocessing.maxSteps * step });
    const shorten = async (query: string): Promise<string> =>
      cut((await pretrained?.text.get())?.fit(query) ?? query, text, card.preprocessing.maxTokens);
    return {
      reading,
      minScore: shared ? threshold : () => 0,
      searcher: ([track]) => encoderOf(track, reading, encoders).then(() => ({ grounder, shorten })),
      dispose,
    };
  } catch (error) {
    dispose();
    throw error;
  }
}
