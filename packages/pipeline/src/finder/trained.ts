import {
  captureTraces,
  decodeCheckpoint,
  type FeatureSource,
  type Grounder,
  isSameEncoder,
  loadModel,
  type Model,
  type ModelCard,
  scoredBySimilarity,
  type TextEncoder,
  windowed,
} from '@vtg/core';
import {
  expectAnswering,
  expectTextEncoder,
  expectVideoEncoder,
  needsLanguageModel,
  resolvePath,
  trainedDtype,
  windowOptions,
} from '@vtg/core/internal';
import { VtgError } from '@vtg/metrics';
import pLimit from 'p-limit';
import { ensureBackend } from '../encoders/backend.js';
import { reopening } from '../encoders/stored.js';
import { isTower, type Tower } from '../encoders/tower.js';
import { type BuiltInExtras, builtInModels } from '../models.js';
import { warnOnConsole } from '../report/printable.js';
import type { FinderOptions, FoundMoment, Platform, VectorSpace } from './contracts.js';
import { type Encoders, forQueries, readsFrames } from './encoders.js';
import { toFeatures } from './index-file.js';
import { unreadQuery } from './language.js';
import { channelOf, expectEncoderOf, foreignQuery, type Method, type Searcher } from './method.js';
import type { ReadIndex } from './reader.js';
import { listeningOf } from './speech/listening.js';

type ModelMoment = Omit<FoundMoment, 'matched' | 'text'>;

/** No query within a model's limit has more characters than this for each token. */
const LONGEST_TOKEN = 100;

const invalid = (message: string): VtgError => new VtgError('INVALID_ARGUMENT', message);

/**
 * The encoder that makes the model's features, and what it reads.
 *
 * @param known.place - Where that encoder is, by the checkpoint.
 * @param known.shared - The model's text encoder, if that also made them.
 * @param known.reasoner - Where the model's language model is, if it reads visual tokens.
 */
async function featureEncoder(
  card: ModelCard,
  { clip, frames }: FinderOptions,
  encoders: Encoders,
  { place, shared, reasoner }: { place?: string; shared?: TextEncoder; reasoner?: string },
): Promise<{ reads: FeatureSource['reads']; encoder: TextEncoder | Tower }> {
  const { video } = card;
  if ((video.parts?.length ?? 1) > 1)
    throw new VtgError(
      'UNSUPPORTED',
      'the model was trained on several kinds of features at once, which a finder cannot make.',
    );
  const reads =
    clip !== undefined ? 'frames' : (video.source?.reads ?? (shared && !readsFrames(shared) ? 'words' : 'frames'));
  if (frames === false && reads === 'frames') throw invalid('the model reads frames, so it cannot search words alone.');
  if (clip === undefined && shared) return { reads, encoder: shared };
  const { model, settings } = reopening(
    { id: video.encoder, model: reasoner ?? place, settings: video.source?.settings },
    clip,
  );
  if (model === undefined) {
    const lack = video.source
      ? `the encoder that made the model's features, ${video.source.model}, is not found`
      : 'the model does not name the encoder that made its features';
    throw invalid(`${lack}. If it reads frames, give it with --clip, or the option clip.`);
  }
  if ((reasoner !== undefined || video.source?.tower) && typeof model === 'string')
    return { reads, encoder: await encoders.getTower(model, trainedDtype(card)) };
  const open = reads === 'frames' ? 'getForFrames' : 'get';
  return { reads, encoder: await encoders[open](model, settings, trainedDtype(card)) };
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
  checkpoint: string | Uint8Array,
  options: FinderOptions,
  platform: Platform,
  encoders: Encoders,
): Promise<Method> {
  const { bytes, path } =
    typeof checkpoint === 'string' ? await platform.readCheckpoint(checkpoint) : { bytes: checkpoint, path: undefined };
  const { card } = decodeCheckpoint(bytes);
  expectAnswering(card);
  const { onWarning = warnOnConsole } = options;
  if (card.skippedStages)
    onWarning(`The model was trained without some of its stages: ${card.skippedStages.join(', ')}.`);
  const models = options.definition ? [options.definition] : builtInModels;
  const definition = models.find(({ kind }) => kind === card.kind);
  if (!definition)
    throw invalid(
      `the model is of the kind "${card.kind}". Give the file that defines it with a second --model, or the option definition.`,
    );
  expectVideoEncoder(card, { step: options.step });
  const places = await platform.locateEncoders(card, path);
  const choice = reopening({ ...card.text, model: places.text }, options.text, options.textSettings);
  if (choice.model === undefined)
    throw invalid(
      `the model's text encoder, ${card.text.location ?? card.text.id}, is not found. Give its place with --text, or the option text.`,
    );
  await ensureBackend(options);

  const isLanguageModel = needsLanguageModel(definition, card.options);
  const own =
    typeof choice.model === 'string' ? await platform.openText(choice.model, card, isLanguageModel) : undefined;
  let model: Model<ModelMoment, BuiltInExtras> | undefined;
  const dispose = (): void => {
    model?.dispose();
    own?.[Symbol.dispose]?.();
  };
  try {
    if (own?.precomputed)
      throw new VtgError(
        'UNSUPPORTED',
        'the model was trained on stored token features, so it cannot read a new sentence.',
      );
    const textEncoder = own ?? (await encoders.get(choice.model, choice.settings, trainedDtype(card)));
    const text = own || typeof choice.model !== 'string' ? textEncoder : forQueries(textEncoder);
    const shared = isSameEncoder(card.video.encoder, card.text.id) ? textEncoder : undefined;
    const reasoner = card.preprocessing.tokenGrid && textEncoder.location;
    // Another language model has another tower too, and that is not the fault to name.
    if (reasoner) await expectTextEncoder(card, text);
    const { reads, encoder } = await featureEncoder(card, options, encoders, {
      place: places.features,
      shared,
      reasoner,
    });
    expectVideoEncoder(card, { encoder: encoder.id });
    const loaded = await loadModel<ModelMoment, BuiltInExtras>(bytes, { models, encoders: [text] });
    model = loaded;
    const { capture: paths = [] } = options;
    for (const path of paths) resolvePath(loaded.network, path);
    // A capture records every pass of the model meanwhile, so none may run beside it.
    const inTurn = pLimit(paths.length > 0 ? 1 : Infinity);

    const step = options.step ?? card.video.step ?? 1;
    const channel = shared && channelOf(reads, shared, options.calibration);
    const comparing: Grounder<ModelMoment, string, BuiltInExtras> = channel
      ? scoredBySimilarity(loaded, [channel])
      : { index: (features, given) => loaded.index(features, { ...given, comparable: true }) };
    const { seconds, keep } = windowOptions(card, step);
    const grounder = windowed(comparing, { seconds, keep });

    async function open(stored: ReadIndex, signal?: AbortSignal): Promise<Searcher> {
      expectEncoderOf(stored.tracks[0], encoder);
      const features = toFeatures(stored, stored.tracks);
      const index = await inTurn(() => grounder.index(features, { signal }));
      return {
        async ask(whole, top, stated) {
          const language = await unreadQuery(whole, textEncoder, stated);
          if (language !== undefined) throw foreignQuery(language, [reads], true);
          const fitting = await forQueries(textEncoder).fitted(whole);
          const query = await cut(fitting, text, card.preprocessing.maxTokens);
          const { moments: found, saliency, pool } = await inTurn(() => index.find(query, { limit: top }));
          const moments = found.map((moment) => ({ ...moment, matched: [reads] }));
          const trace = () => captureTraces(loaded, { features, query, paths, seconds });
          const traces = paths.length > 0 ? await inTurn(trace) : undefined;
          return { moments, saliency, pool, traces, calibrations: [channel], notes: [], query };
        },
        dispose: () => index.dispose(),
      };
    }
    async function encoderOf(space: VectorSpace): Promise<TextEncoder> {
      if (!isTower(encoder)) return expectEncoderOf(space, encoder);
      throw new VtgError('UNSUPPORTED', 'the model reads visual tokens, which are not compared with text.');
    }
    return {
      reading: { [reads]: async () => encoder, speech: listeningOf(options, encoders), step, isTrained: true },
      open,
      encoderOf,
      ranksOnly: () => channel?.slope === undefined,
      dispose,
    };
  } catch (error) {
    dispose();
    throw error;
  }
}
