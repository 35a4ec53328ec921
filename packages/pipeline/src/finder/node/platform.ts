import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { naming } from '@vtg/core';
import { cacheFolder, findModel, isModelFolder, isModelName } from '../../encoders/node/model-folder.js';
import { readCheckpoint } from '../../node/checkpoint-file.js';
import { isSubtitleName, parseSubtitles } from '../../subtitles/parse.js';
import type { Cue } from '../../video/contracts.js';
import { subtitlesBeside } from '../../video/node/files.js';
import { openMedia } from '../../video/node/media.js';
import { openBlob } from '../blob.js';
import type { FinderOptions, Platform } from '../contracts.js';
import { fileMemo } from './memo.js';

async function readSubtitles(path: string): Promise<Cue[]> {
  if (!existsSync(path)) throw new Error('no such file.');
  return parseSubtitles(await readFile(path));
}

/** @param remembers - Whether the indexes of files go to the cache. */
export function nodePlatform(options: FinderOptions, { remembers = true } = {}): Platform {
  const { onWarning = console.warn } = options;
  return {
    findModel: (model) => findModel(model, options),
    async openInput(source, signal) {
      if (typeof source !== 'string')
        return openBlob(source, async (file) =>
          openMedia(file instanceof Blob ? new Uint8Array(await file.arrayBuffer()) : file, signal),
        );
      const memo = remembers ? fileMemo(source, cacheFolder(options), onWarning, signal) : undefined;
      if (isSubtitleName(source)) return { memo, cues: () => readSubtitles(source) };
      const cues = async (): Promise<Cue[] | undefined> => {
        const beside = await subtitlesBeside(source);
        return beside === undefined ? undefined : naming(beside, () => readSubtitles(beside));
      };
      return { memo, cues, media: await openMedia(source, signal) };
    },
    readCheckpoint: async (model) => (await readCheckpoint(model)).bytes,
    async openText(location, { text }, isLanguageModel) {
      if (!existsSync(location) && !isModelName(location))
        throw new Error(
          `the model's text encoder, ${text.id}, is not at ${location}. Give its place with --text, or the option text.`,
        );
      const { openTextSource } = await import('../../encoders/node/text-source.js');
      if (!isLanguageModel && (!existsSync(location) || isModelFolder(location))) return undefined;
      return openTextSource(location, text.array, options, isLanguageModel);
    },
  };
}
