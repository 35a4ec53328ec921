import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { VtgError } from '@vtg/metrics';
import { chooseWords } from '../../subtitles/choose.js';
import { isUnreadFormat } from '../../subtitles/formats.js';
import { checkSubtitleSize, parseSubtitles } from '../../subtitles/parse.js';
import type { Cue, Media, ReadOptions, WordOptions, Words } from '../contracts.js';
import { checkFile, openingError } from './input.js';
import { labelsOf } from './names.js';
import { sidecarsOf } from './sidecars.js';

async function readCues(path: string, options: ReadOptions): Promise<Cue[]> {
  const size = await checkFile(path);
  if (isUnreadFormat(path))
    throw new VtgError('UNSUPPORTED', 'subtitles of this format are not read. Convert them to SRT, WebVTT or ASS.');
  checkSubtitleSize(size);
  const bytes = await readFile(path).catch((cause) => Promise.reject(openingError(path, cause)));
  return parseSubtitles(bytes, options);
}

/** Reads subtitles that are searched on their own. A name such as `talk.de.srt` declares their language. */
export async function readSubtitleFile(path: string, options: ReadOptions = {}): Promise<Words> {
  // With no video to say where the name ends, only a code of two letters is taken: "new" and "man" are languages too.
  const declared = labelsOf(basename(path)).find(({ stem, language }) => {
    const label = basename(path).slice(stem.length + 1);
    return language !== undefined && /^[a-z]{2}(?:[-_.])/.test(label);
  });
  return { cues: await readCues(path, options), language: declared?.language, path };
}

/** A video's words: from the best file beside it that can be read, or else from a track inside it. */
export async function readWords(path: string, media: Media, options: WordOptions = {}): Promise<Words> {
  const files = (await sidecarsOf(path, options)).map((file) => ({
    ...file,
    read: (options: ReadOptions) => readCues(file.path, options),
  }));
  return chooseWords([...files, ...media.subtitles], options);
}
