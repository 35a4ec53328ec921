import { type FeatureStore, joinFeatures, type ModelCard, type WeightType } from '@vtg/core';
import { openFeatures } from '@vtg/core/node';
import { VtgError } from '@vtg/metrics';
import { openTextSource, type TextFlags, type TextSource } from '../encoders/node/text-source.js';
import { reopening, type StoredEncoder } from '../encoders/stored.js';
import { type AnnotationOptions, notice } from './annotation-files.js';
import { type EncoderFlags, withEncoderFlags } from './encoder-flags.js';

export interface SourceFlags extends AnnotationOptions, TextFlags, EncoderFlags {
  features: string[];
  step?: number[];
  array?: string[];
  text?: string;
  reasoner?: string;
  textArray?: string;
}

/** A flag's value for each of `count` feature sets. */
function spread<T>(flag: string, values: readonly T[] = [], count: number): (T | undefined)[] {
  if (values.length > 1 && values.length !== count) {
    throw new VtgError(
      'INVALID_ARGUMENT',
      `Give ${flag} once, or once for each --features: there are ${values.length} for ${count}.`,
    );
  }
  return Array.from({ length: count }, (_, at) => values[values.length > 1 ? at : 0]);
}

/**
 * Opens and joins the video features.
 *
 * @param trained - What a model was trained on. It fills in for flags that are left out.
 * @param visualTokens - Whether the model may read them. Otherwise only their mean is kept in memory.
 */
export async function openVideoFeatures(
  flags: SourceFlags,
  trained?: ModelCard['video'],
  visualTokens = true,
): Promise<FeatureStore> {
  const count = flags.features.length;
  const [steps, arrays] = [spread('--step', flags.step, count), spread('--array', flags.array, count)];
  const whole = { step: trained?.step, dim: count === 1 ? trained?.dim : undefined };
  const known: readonly { dim?: number; step?: number; array?: string }[] =
    trained?.parts?.length === count ? trained.parts : [whole];
  const stores: FeatureStore[] = [];
  for (const [at, path] of flags.features.entries()) {
    const array = arrays[at] ?? known[at]?.array;
    const dim = known[at]?.dim;
    const store = await openFeatures(path, {
      step: steps[at] ?? known[at]?.step,
      array,
      dim,
      visualTokens,
      cacheBytes: Math.floor(2 ** 28 / count),
    });
    if (steps[at] !== undefined && steps[at] !== store.step) {
      notice(`${path}: its features.json gives a step of ${store.step} s, so --step ${steps[at]} is not used.`);
    }
    stores.push(store);
  }
  return joinFeatures(stores);
}

/**
 * Opens the text encoder at a place.
 *
 * @param stored - How it was opened before, if it was. That fills in its revision, its settings, its array and its type.
 */
export function openQueryEncoder(
  location: string,
  flags: SourceFlags,
  isLanguageModel: boolean,
  stored: StoredEncoder & { readonly array?: string; readonly dtype?: WeightType } = {},
): Promise<TextSource> {
  const options = withEncoderFlags(flags);
  const { model = location, settings } = reopening(stored, location, options.textSettings);
  const dtype = flags.dtype ?? stored.dtype;
  return openTextSource(model, flags.textArray ?? stored.array, { ...options, settings, dtype }, isLanguageModel);
}
