import { createHash } from 'node:crypto';
import { statSync } from 'node:fs';
import { parse } from 'node:path';
import type { FeatureSource, FrameEncoder, TextEncoder, WeightType } from '@vtg/core';
import { naming } from '@vtg/core/internal';
import { VtgError } from '@vtg/metrics';
import { DEFAULT_CLIP } from '../encoders/defaults.js';
import { isTower, type Tower } from '../encoders/tower.js';
import { type Encoders, isSetupFault } from '../finder/encoders.js';
import { digestOfFile } from '../finder/node/memo.js';
import { nodePlatform } from '../finder/node/platform.js';
import { DEFAULT_STEP, type Reading, readSource } from '../finder/reader.js';
import type { Watch } from '../finder/tracks.js';
import { warnOnConsole } from '../report/printable.js';
import { isSubtitleName } from '../subtitles/formats.js';
import { isVideoName, listMedia } from '../video/node/files.js';
import { sidecarsOf } from '../video/node/sidecars.js';
import type { Extracted, ExtractOptions } from './contracts.js';
import { surveyTokens } from './estimate.js';
import { FeatureFolder } from './feature-folder.js';

type Reads = FeatureSource['reads'];

/** The files by the names that their features get. */
async function filesByName(
  inputs: readonly string[],
  reads: Reads,
  passOver: (error: Error) => void,
): Promise<Map<string, string>> {
  const files = new Map<string, string>();
  for (const input of inputs) {
    const listed = statSync(input).isDirectory() && (await listMedia(input, passOver));
    for (const file of listed ? listed.filter((one) => reads === 'words' || isVideoName(one)) : [input]) {
      const { name } = parse(file);
      if (files.has(name))
        throw new VtgError(
          'BAD_INPUT',
          `${files.get(name)} and ${file} would both be the video "${name}". Rename one.`,
        );
      files.set(name, file);
    }
  }
  if (files.size === 0)
    throw new VtgError(
      'BAD_INPUT',
      `${inputs.join(', ')}: there are no videos${reads === 'words' ? ' and no subtitles' : ''}.`,
    );
  return files;
}

/** Of all that decides a file's features, except the encoder and the step. */
async function digestOf(file: string, reads: Reads, language?: string): Promise<string> {
  const beside = reads === 'words' && !isSubtitleName(file) ? await sidecarsOf(file) : [];
  const parts = await Promise.all([
    digestOfFile(file),
    ...(beside.length > 0 ? beside.map(({ path }) => digestOfFile(path).catch(() => '')) : ['']),
    ...(reads === 'words' && language ? [language] : []),
  ]);
  return createHash('sha256').update(parts.join()).digest('hex');
}

/** Opens what makes the features, with the type of weights of earlier work if there is one. */
type Opener = (storedDtype?: WeightType) => Promise<TextEncoder | Tower>;

/** The user's choice, or else what the folder's features were made with. */
async function openerFor(
  reads: Reads,
  folder: FeatureFolder,
  options: ExtractOptions,
  encoders: Encoders,
): Promise<Opener> {
  const { text, clip, reasoner, textSettings } = options;
  const given = text ?? clip ?? reasoner;
  const { model = DEFAULT_CLIP, settings } = await folder.encoderFor(reads, given, text ? textSettings : undefined);
  const wantsTower = given === undefined ? (await folder.manifest())?.source?.tower : reasoner !== undefined;
  if (!wantsTower) return (dtype) => encoders[reads === 'frames' ? 'getForFrames' : 'get'](model, settings, dtype);
  if (model !== DEFAULT_CLIP || given) return (dtype) => encoders.getTower(model as string, dtype);
  throw new VtgError(
    'NOT_FOUND',
    `${folder.path} holds visual tokens of a model that cannot be found. Give its place with --reasoner.`,
  );
}

/** A video whose features are missing or out of date. */
interface Pending {
  readonly name: string;
  readonly file: string;
  readonly digest: string;
}

/** Reads the frames of videos, or with `text` their subtitles. It goes on past a broken file. */
export async function extractVideos(
  inputs: readonly string[],
  options: ExtractOptions,
  encoders: Encoders,
): Promise<Extracted> {
  const { text, language, signal, onProgress, onWarning = warnOnConsole } = options;
  const reads = text === undefined ? 'frames' : 'words';
  const failed: VtgError[] = [];
  const passOver = (error: Error): undefined => {
    signal?.throwIfAborted();
    if (isSetupFault(error)) throw error;
    failed.push(error as VtgError);
  };
  const folder = new FeatureFolder(options.out, options);
  const files = await filesByName(inputs, reads, passOver);
  const open = await openerFor(reads, folder, options, encoders);
  const encoder = await open();
  const usualStep = reads === 'frames' ? (encoder as FrameEncoder).step : undefined;
  const step = options.step ?? (await folder.manifest())?.step ?? usualStep ?? DEFAULT_STEP;
  using _lock = await folder.claim(reads, encoder, step);

  const platform = nodePlatform(options, { remembers: false });
  const counts = { written: 0, kept: 0 };

  /** Gives nothing for a video that is kept, or cannot be read. */
  async function pendingOf(name: string, file: string): Promise<Pending | undefined> {
    try {
      const digest = await naming(file, () => digestOf(file, reads, language));
      if ((await folder.sourceOf(name)) !== digest) return { name, file, digest };
      counts.kept++;
    } catch (error) {
      passOver(error as Error);
    }
    return undefined;
  }

  async function extract({ name, file, digest }: Pending, watch: Watch = {}): Promise<void> {
    const read = async () => {
      const { storedDtype, skipSimilar } = await folder.recipeFor(name, encoder);
      const maker = await open(storedDtype);
      const reading: Reading = { [reads]: async () => maker, step };
      const index = await readSource(file, reading, { ...watch, language, skipSimilar, signal, onWarning }, platform);
      return { ...index, dtype: maker.dtype, skipSimilar };
    };
    const fresh = await read().catch(passOver);
    if (!fresh) return;
    await folder.write(name, fresh.tracks[0], {
      source: digest,
      duration: fresh.duration,
      dtype: fresh.dtype,
      skipSimilar: reads === 'frames' && fresh.skipSimilar,
    });
    counts.written++;
  }

  if (isTower(encoder)) {
    const pending: Pending[] = [];
    for (const [name, file] of files) pending.push(...[(await pendingOf(name, file)) ?? []].flat());
    const { videos, clips } = await surveyTokens(pending, { ...options, tower: encoder, step, passOver });
    let before = 0;
    for (const video of videos) {
      const report = (done: number): void => onProgress?.({ unit: 'clips', done: before + done, total: clips });
      report(0);
      await extract(video, { onProgress: ({ done }) => done < video.steps && report(done) });
      before += video.steps;
    }
    if (clips > 0) onProgress?.({ unit: 'clips', done: clips, total: clips });
    return { ...counts, failed };
  }
  onProgress?.({ unit: 'videos', done: 0, total: files.size });
  for (const [at, [name, file]] of [...files].entries()) {
    const video = await pendingOf(name, file);
    if (video) await extract(video);
    onProgress?.({ unit: 'videos', done: at + 1, total: files.size });
  }
  return { ...counts, failed };
}
