import { existsSync } from 'node:fs';
import { cacheFolder, findModel, isModelFolder, isModelName } from '../../encoders/node/model-folder.js';
import { readCheckpoint } from '../../node/checkpoint-file.js';
import { isSubtitleName } from '../../subtitles/parse.js';
import { openMedia } from '../../video/node/media.js';
import { readSubtitleFile, readWords } from '../../video/node/words.js';
import { openBlob } from '../blob.js';
import type { FinderOptions, Platform } from '../contracts.js';
import { fileMemo } from './memo.js';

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
      if (isSubtitleName(source))
        return { memo, cues: async () => (await readSubtitleFile(source, { onWarning })).cues };
      const media = await openMedia(source, signal);
      return { memo, media, cues: async () => (await readWords(source, media, { signal, onWarning })).cues };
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
