import { checkExamples, type Example, type FeatureStore, joinFeatures, type ModelCard, type Sources } from '@vtg/core';
import { openFeatures } from '@vtg/core/node';
import type { Annotation } from '@vtg/metrics';
import type { TextFlags } from '../encoders/node/text-source.js';
import { type AnnotationOptions, notice } from './annotation-files.js';

export interface SourceFlags extends AnnotationOptions, TextFlags {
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
    throw new Error(`Give ${flag} once, or once for each --features: there are ${values.length} for ${count}.`);
  }
  return Array.from({ length: count }, (_, at) => values[values.length > 1 ? at : 0]);
}

/**
 * Opens and joins the video features.
 *
 * @param trained - What a model was trained on. It fills in for flags that are left out.
 */
export async function openVideoFeatures(
  flags: SourceFlags,
  trained?: ModelCard['video'],
): Promise<{ features: FeatureStore; describeParts(example: Example): Promise<ModelCard['video']['parts']> }> {
  const count = flags.features.length;
  const [steps, arrays] = [spread('--step', flags.step, count), spread('--array', flags.array, count)];
  const whole = { step: trained?.step, dim: count === 1 ? trained?.dim : undefined };
  const known: readonly { dim?: number; step?: number; array?: string }[] =
    trained?.parts?.length === count ? trained.parts : [whole];
  const stores: FeatureStore[] = [];
  const parts: { step?: number; array?: string }[] = [];
  for (const [at, path] of flags.features.entries()) {
    const array = arrays[at] ?? known[at]?.array;
    const dim = known[at]?.dim;
    const store = await openFeatures(path, {
      step: steps[at] ?? known[at]?.step,
      array,
      dim,
      cacheBytes: Math.floor(2 ** 28 / count),
    });
    if (steps[at] !== undefined && steps[at] !== store.step) {
      notice(`${path}: its features.json gives a step of ${store.step} s, so --step ${steps[at]} is not used.`);
    }
    stores.push(store);
    parts.push({ step: store.step, array });
  }
  const describeParts = ({ video, duration }: Example): Promise<ModelCard['video']['parts']> =>
    Promise.all(stores.map(async (store, at) => ({ dim: (await store.read(video, duration)).dim, ...parts[at] })));
  return { features: joinFeatures(stores), describeParts };
}

/** Reads every video and query of a file once, and reports what looks wrong but is no error. */
export async function checkAndReport(
  path: string,
  annotations: readonly Annotation[],
  sources: Sources,
  maxTokens: number,
): Promise<Example[]> {
  const { examples, tokens, unknownTokens, unknownQueries, mistimedVideos } = await checkExamples(
    annotations,
    sources,
    maxTokens,
  );
  if (unknownTokens > 0) notice(`${path}: tokens that the text encoder does not know: ${unknownTokens} of ${tokens}.`);
  if (unknownQueries > 0) notice(`${path}: queries with no word that the text encoder knows: ${unknownQueries}.`);
  if (mistimedVideos.length > 0) {
    const found = `${mistimedVideos.length}, such as ${mistimedVideos[0]}`;
    notice(`${path}: videos whose features do not match their duration: ${found}. Is the step right?`);
  }
  return examples;
}
