import { basename, isAbsolute } from 'node:path';
import type { FeatureStore, NeededInputs, TrainingInputs } from '@vtg/core';
import { trainedDtype } from '@vtg/core/internal';
import { type Annotation, VtgError } from '@vtg/metrics';
import { locateText, type TextSource, textFlag } from '../../encoders/node/text-source.js';
import type { StoredEncoder } from '../../encoders/stored.js';
import { recallPlace } from '../../node/places.js';
import { readAnnotations, readDurations } from '../annotation-files.js';
import { openQueryEncoder, openVideoFeatures, type SourceFlags } from '../sources.js';
import { expectKnownSentences } from '../token-sentences.js';

export interface InputFlags extends SourceFlags {
  train?: string;
  val?: string;
}

/**
 * The encoder that made the features, if `location` names the same model. Opened at another revision or with other
 * settings, it would not share their space.
 */
async function makerOf(
  { encoder: id, source }: FeatureStore,
  location: string,
  flags: InputFlags,
): Promise<StoredEncoder | undefined> {
  if (!source) return undefined;
  const isFolderOfThatName = isAbsolute(location) && basename(location) === basename(source.model);
  const model = await recallPlace({ id, location: source.model }, flags);
  const isSame = isFolderOfThatName || model === location || model?.startsWith(`${location}@`);
  return isSame ? { id, model, settings: source.settings } : undefined;
}

/** Opens what the flags name, as far as a run needs it. Disposing it frees the text encoder. */
export class FlagInputs implements Disposable {
  private text?: TextSource;

  constructor(private readonly flags: InputFlags) {}

  async open({ needs, isLanguageModel, earlier }: NeededInputs): Promise<TrainingInputs> {
    const { flags } = this;
    const lacks = (flag: string): never => {
      throw new VtgError('INVALID_ARGUMENT', `${flag} is needed, to train on ${needs}.`);
    };
    if (needs !== 'videos' && flags.train === undefined) lacks('--train <file>');
    const location =
      needs === 'queries' &&
      locateText(textFlag(flags, isLanguageModel) ?? lacks(`${isLanguageModel ? '--reasoner' : '--text'} <name|path>`));
    const features = await openVideoFeatures(flags, earlier?.video, isLanguageModel && needs === 'queries');
    const read = async (path?: string): Promise<Annotation[] | undefined> =>
      path === undefined ? undefined : readAnnotations(path, flags, needs !== 'queries');
    const [train, val] = [await read(flags.train), await read(flags.val)];
    if (!location) return { features, train, val, durations: await readDurations(flags) };
    // A checkpoint from before the stage on queries has no text encoder.
    const trained = earlier &&
      earlier.stage === undefined && { ...earlier.text, model: earlier.text.location, dtype: trainedDtype(earlier) };
    const stored = trained || (await makerOf(features, location, flags));
    this.text = await openQueryEncoder(location, flags, isLanguageModel, stored);
    await expectKnownSentences([...(train ?? []), ...(val ?? [])], this.text, flags);
    return { features, text: this.text, train, val };
  }

  [Symbol.dispose](): void {
    this.text?.[Symbol.dispose]?.();
  }
}
