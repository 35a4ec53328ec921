import type { WeightType } from '@vtg/core';
import { naming } from '@vtg/core/internal';
import { VtgError } from '@vtg/metrics';
import { isModelName } from '@vtg/models';
import { DEFAULT_TEXT } from '../encoders/defaults.js';
import { isModelFolder, locateText } from '../encoders/node/open.js';
import type { Encoders } from '../finder/encoders.js';
import { DEFAULT_STEP } from '../finder/reader.js';
import { warnOnConsole } from '../report/printable.js';
import { captionFeatures } from './caption-features.js';
import { isListed, readCaptions } from './caption-file.js';
import { type Clips, toClips } from './clips.js';
import type { Extracted, ExtractOptions } from './contracts.js';
import { FeatureFolder } from './feature-folder.js';

async function* readClips(inputs: readonly string[], step: number | undefined): AsyncGenerator<Clips> {
  for (const path of inputs) {
    for await (const record of readCaptions(path)) {
      if (step === undefined && isListed(record))
        throw new VtgError(
          'INVALID_ARGUMENT',
          `${record.origin}: the captions have no times. Give the seconds that each covers with --step.`,
        );
      yield toClips(record, step ?? DEFAULT_STEP);
    }
  }
}

/** Checks every input. Gives the videos that the folder lacks, and how many it has already. */
async function survey(videos: AsyncIterable<Clips>, folder: FeatureFolder) {
  const origins = new Map<string, string>();
  const pending = new Set<string>();
  const counts = { clips: 0, changed: 0, unused: 0 };
  const doubts: Record<'mistimed' | 'blank', string[]> = { mistimed: [], blank: [] };
  for await (const { video, origin, digest, count, cues, unused, mistimed } of videos) {
    if (origins.has(video))
      throw new VtgError('BAD_INPUT', `${origin}: vid ${JSON.stringify(video)} is also at ${origins.get(video)}.`);
    origins.set(video, origin);
    counts.unused += unused;
    if (mistimed) doubts.mistimed.push(origin);
    if (cues.length === 0) doubts.blank.push(origin);
    const source = await naming(origin, () => folder.sourceOf(video));
    if (source === digest) continue;
    pending.add(video);
    counts.clips += count;
    if (source !== undefined) counts.changed++;
  }
  return { pending, done: origins.size - pending.size, ...counts, ...doubts };
}

/** Nothing is written until every input has been read without fault. */
export async function extractCaptions(
  inputs: readonly string[],
  options: ExtractOptions,
  encoders: Encoders,
): Promise<Extracted> {
  const { text, signal, onProgress, onWarning: warn = warnOnConsole } = options;
  if (text === undefined) throw new VtgError('INVALID_ARGUMENT', '--text <name|folder> is needed, to encode captions.');
  if (typeof text === 'string' && !isModelName(locateText(text)) && !isModelFolder(text))
    throw new VtgError(
      'INVALID_ARGUMENT',
      `--text ${text} is no pretrained model. Give a name such as ${DEFAULT_TEXT}, or a model's folder.`,
    );
  const folder = new FeatureFolder(options.out, options);
  const step = options.step ?? (await folder.manifest())?.step;
  const { pending, done, clips, changed, unused, mistimed, blank } = await survey(readClips(inputs, step), folder);

  const { model = text, settings } = await folder.encoderFor('words', text, options.textSettings);
  const encoder = await encoders.get(model, settings);
  using _lock = await folder.claim('words', encoder, step ?? DEFAULT_STEP);
  if (unused > 0) warn(`Captions left out, as they have no length or start after their video ends: ${unused}.`);
  if (mistimed.length > 0)
    warn(
      `Videos whose captions end far from their duration: ${mistimed.length}, first at ${mistimed[0]}. Is the step right, and are the times in seconds?`,
    );
  if (blank.length > 0)
    warn(`Videos with no usable caption, whose features are zeros: ${blank.length}, first at ${blank[0]}.`);
  if (changed > 0) warn(`Videos whose captions have changed, and whose features are replaced: ${changed}.`);

  const storedDtypes = new Map<string, WeightType | undefined>();
  for (const video of pending) storedDtypes.set(video, (await folder.recipeFor(video, encoder)).storedDtype);
  async function* remaining(storedDtype?: WeightType): AsyncGenerator<Clips> {
    for await (const clips of readClips(inputs, step))
      if (pending.has(clips.video) && storedDtypes.get(clips.video) === storedDtype) yield clips;
  }
  let made = 0;
  for (const storedDtype of new Set(storedDtypes.values())) {
    const maker = await encoders.get(model, settings, storedDtype);
    for await (const [{ video, digest, count }, vectors] of captionFeatures(remaining(storedDtype), maker, signal)) {
      signal?.throwIfAborted();
      await folder.write(video, vectors, { source: digest, dtype: maker.dtype });
      made += count;
      onProgress?.({ unit: 'clips', done: made, total: clips });
    }
  }
  return { written: pending.size, kept: done, failed: [] };
}
