import { statSync } from 'node:fs';
import { naming } from '@vtg/core';
import { findModel, isModelFolder, isModelName } from '../encoders/node/model-folder.js';
import { locateText, type TextFlags } from '../encoders/node/text-source.js';
import { printable } from '../report/printable.js';
import { isVideoName } from '../video/node/files.js';
import { notice } from './annotation-files.js';
import { captionFeatures } from './extract/caption-features.js';
import { isListed, readCaptions } from './extract/caption-file.js';
import { type Clips, toClips } from './extract/clips.js';
import { FeatureFolder } from './extract/feature-folder.js';
import { ClipProgress } from './extract/progress.js';
import { extractVideos } from './extract/videos.js';

export interface ExtractFlags extends TextFlags {
  text?: string;
  clip?: string;
  out: string;
  step?: number;
}

/** For captions that have times of their own. */
const DEFAULT_STEP = 2;

async function* readClips(inputs: readonly string[], step: number | undefined): AsyncGenerator<Clips> {
  for (const path of inputs) {
    for await (const record of readCaptions(path)) {
      if (step === undefined && isListed(record))
        throw new Error(`${record.origin}: the captions have no times. Give the seconds that each covers with --step.`);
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
      throw new Error(`${origin}: vid ${JSON.stringify(video)} is also at ${origins.get(video)}.`);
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
async function extractCaptions(inputs: readonly string[], flags: ExtractFlags): Promise<void> {
  if (flags.text === undefined) throw new Error('--text <name|folder> is needed, to encode captions.');
  const location = locateText(flags.text);
  if (!isModelName(location) && !isModelFolder(location))
    throw new Error(
      `--text ${flags.text} is no pretrained model. Give a name such as Xenova/all-MiniLM-L6-v2, or a model's folder.`,
    );
  const folder = new FeatureFolder(flags.out);
  const manifest = await folder.manifest();
  const step = flags.step ?? manifest?.step;
  const { pending, done, clips, changed, unused, mistimed, blank } = await survey(readClips(inputs, step), folder);

  const model = await findModel(location, flags);
  const network = await model.load();
  const progress = new ClipProgress(clips);
  async function* remaining(): AsyncGenerator<Clips> {
    for await (const video of readClips(inputs, step)) if (pending.has(video.video)) yield video;
  }
  try {
    await folder.claim({ encoder: model.id, source: { model: location, reads: 'words' }, step: step ?? DEFAULT_STEP });
    if (unused > 0) notice(`Captions left out, as they have no length or start after their video ends: ${unused}.`);
    if (mistimed.length > 0)
      notice(
        `Videos whose captions end far from their duration: ${mistimed.length}, first at ${mistimed[0]}. Is the step right, and are the times in seconds?`,
      );
    if (blank.length > 0)
      notice(`Videos with no usable caption, whose features are zeros: ${blank.length}, first at ${blank[0]}.`);
    if (changed > 0) notice(`Videos whose captions have changed, and whose features are replaced: ${changed}.`);
    for await (const [{ video, digest, count }, vectors] of captionFeatures(remaining(), network)) {
      await folder.write(video, vectors, digest);
      progress.add(count);
    }
  } finally {
    progress.stop();
    await network.dispose();
  }
  console.log(
    printable(`Videos written to ${folder.path}: ${pending.size}${done > 0 ? `; already there: ${done}` : ''}.`),
  );
}

function isMedia(path: string): boolean {
  const found = statSync(path, { throwIfNoEntry: false });
  if (!found) throw new Error(`${path}: no such file or folder.`);
  return found.isDirectory() || isVideoName(path) || /\.(srt|vtt)$/i.test(path);
}

/** `vtg extract`. */
export async function extractCommand(inputs: readonly string[], flags: ExtractFlags): Promise<void> {
  const captions = inputs.filter((path) => !isMedia(path));
  if (captions.length === 0) return extractVideos(inputs, flags);
  if (captions.length === inputs.length) return extractCaptions(inputs, flags);
  throw new Error(`${captions[0]} is no video by its name, and files of captions need a command of their own.`);
}
