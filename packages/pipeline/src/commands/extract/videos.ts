import { createHash } from 'node:crypto';
import { statSync } from 'node:fs';
import { parse } from 'node:path';
import type { FeatureSource } from '@vtg/core';
import { naming } from '@vtg/core';
import { locateText } from '../../encoders/node/text-source.js';
import { Encoders } from '../../finder/encoder.js';
import { DEFAULT_CLIP } from '../../finder/method.js';
import { digestOfFile } from '../../finder/node/memo.js';
import { nodePlatform } from '../../finder/node/platform.js';
import { FRAME_STEP, readSource, WORD_STEP } from '../../finder/reader.js';
import { printable } from '../../report/printable.js';
import { SetupError } from '../../setup-error.js';
import { isSubtitleName } from '../../subtitles/parse.js';
import { isVideoName, listMedia } from '../../video/node/files.js';
import { sidecarsOf } from '../../video/node/sidecars.js';
import { notice } from '../annotation-files.js';
import type { ExtractFlags } from '../extract.js';
import { FeatureFolder } from './feature-folder.js';
import { ClipProgress } from './progress.js';

function passOver({ message }: Error): void {
  notice(`Not extracted: ${message}`);
  process.exitCode = 1;
}

/** The files by the names that their features get. */
async function filesByName(inputs: readonly string[], { reads }: FeatureSource): Promise<Map<string, string>> {
  const files = new Map<string, string>();
  for (const input of inputs) {
    const listed = statSync(input).isDirectory() && (await listMedia(input, passOver));
    for (const file of listed ? listed.filter((one) => reads === 'words' || isVideoName(one)) : [input]) {
      const { name } = parse(file);
      if (files.has(name))
        throw new Error(`${files.get(name)} and ${file} would both be the video "${name}". Rename one.`);
      files.set(name, file);
    }
  }
  if (files.size === 0)
    throw new Error(`${inputs.join(', ')}: there are no videos${reads === 'words' ? ' and no subtitles' : ''}.`);
  return files;
}

/** Of all the bytes that decide a file's features. */
async function digestOf(file: string, { reads }: FeatureSource): Promise<string> {
  const beside = reads === 'words' && !isSubtitleName(file) ? await sidecarsOf(file) : [];
  const parts = await Promise.all([
    digestOfFile(file),
    ...(beside.length > 0 ? beside.map(({ path }) => digestOfFile(path).catch(() => '')) : ['']),
  ]);
  return createHash('sha256').update(parts.join()).digest('hex');
}

/** `vtg extract` on videos: their frames, or with `--text` their subtitles. It goes on past a broken file. */
export async function extractVideos(inputs: readonly string[], flags: ExtractFlags): Promise<void> {
  const source: FeatureSource = {
    model: locateText(flags.text ?? flags.clip ?? DEFAULT_CLIP),
    reads: flags.text === undefined ? 'frames' : 'words',
  };
  const folder = new FeatureFolder(flags.out);
  const step = flags.step ?? (await folder.manifest())?.step ?? (source.reads === 'frames' ? FRAME_STEP : WORD_STEP);
  const files = await filesByName(inputs, source);
  const platform = nodePlatform(flags, { remembers: false });
  const encoders = new Encoders(platform.findModel);
  const progress = new ClipProgress(files.size, 'videos');
  const broken: string[] = [];
  let written = 0;
  try {
    const encoder = await encoders.get(source.model);
    await encoder[source.reads === 'frames' ? 'frames' : 'text'].get();
    await folder.claim({ encoder: encoder.model.id, source, step });
    for (const [name, file] of files) {
      const read = async () => {
        const digest = await naming(file, () => digestOf(file, source));
        if ((await folder.sourceOf(name)) === digest) return undefined;
        return {
          digest,
          ...(await readSource(file, { [source.reads]: source.model, step }, {}, { platform, encoders, warn: notice })),
        };
      };
      const fresh = await read().catch((error: Error) => {
        if (error instanceof SetupError) throw error;
        broken.push(error.message);
      });
      if (fresh) await folder.write(name, fresh.tracks[0], fresh.digest, fresh.duration);
      written += fresh ? 1 : 0;
      progress.add(1);
    }
  } finally {
    progress.stop();
    await encoders.dispose();
  }
  const done = files.size - written - broken.length;
  console.log(printable(`Videos written to ${folder.path}: ${written}${done > 0 ? `; already there: ${done}` : ''}.`));
  for (const line of broken) notice(`Not extracted: ${line}`);
  if (broken.length > 0) process.exitCode = 1;
}
