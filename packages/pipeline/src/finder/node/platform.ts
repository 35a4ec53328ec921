import { existsSync } from 'node:fs';
import { trainedDtype } from '@vtg/core/internal';
import { VtgError } from '@vtg/metrics';
import { isModelName } from '@vtg/models';
import { cacheFolder } from '@vtg/models/node';
import { isModelFolder, openPretrained, openSpeechModel } from '../../encoders/node/open.js';
import type { RuntimeOptions } from '../../encoders/options.js';
import { readCheckpoint } from '../../node/checkpoint-file.js';
import { locateEncoders } from '../../node/places.js';
import { warnOnConsole } from '../../report/printable.js';
import { isSubtitleName } from '../../subtitles/formats.js';
import { openMedia } from '../../video/node/media.js';
import { readSubtitleFile, readWords } from '../../video/node/words.js';
import { blobOpener } from '../blob.js';
import type { Platform } from '../contracts.js';
import { fileCache } from './memo.js';

/** @param remembers - Whether the indexes of files stay in the cache once they are whole. */
export function nodePlatform(options: RuntimeOptions, { remembers = true } = {}): Platform {
  const { cache, onWarning = warnOnConsole } = options;
  const openBlob = blobOpener();
  return {
    openEncoder: (model, settings, storedDtype) => openPretrained(model, { ...options, settings }, storedDtype),
    openTower: async (model, storedDtype) =>
      (await import('../../encoders/node/tower.js')).openTower(model, options, storedDtype),
    openTranscriber: (model) => openSpeechModel(model, options),
    async openInput(source, signal) {
      if (typeof source !== 'string')
        return openBlob(source, async (file) =>
          openMedia(file instanceof Blob ? new Uint8Array(await file.arrayBuffer()) : file, signal),
        );
      const kept = fileCache(source, cacheFolder(cache), onWarning, signal);
      const memo = remembers ? kept.memo : undefined;
      if (isSubtitleName(source)) return { memo, words: (given) => readSubtitleFile(source, given) };
      const media = await openMedia(source, signal);
      return { ...kept, memo, media, words: (given) => readWords(source, media, given) };
    },
    readCheckpoint,
    locateEncoders: (card, checkpoint) => locateEncoders(card, { checkpoint, cache }),
    async openText(location, card, isLanguageModel) {
      const { text } = card;
      if (!existsSync(location) && !isModelName(location))
        throw new VtgError(
          'NOT_FOUND',
          `the model's text encoder, ${text.id}, is not at ${location}. Give its place with --text, or the option text.`,
        );
      if (!isLanguageModel && (!existsSync(location) || isModelFolder(location))) return undefined;
      const { openTextSource } = await import('../../encoders/node/text-source.js');
      return openTextSource(
        location,
        text.array,
        { ...options, dtype: options.dtype ?? trainedDtype(card) },
        isLanguageModel,
      );
    },
  };
}
