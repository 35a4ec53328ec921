import { findModel } from '../../encoders/browser/find-model.js';
import { openMedia } from '../../video/browser/media.js';
import { openBlob } from '../blob.js';
import type { Platform } from '../contracts.js';

export const browserPlatform: Platform = {
  findModel: (model) => findModel(model),
  async openInput(source, signal) {
    if (typeof source === 'string') throw new TypeError('index: a browser has no paths. Give a File, a Blob or bytes.');
    return openBlob(source, (file) => openMedia(file, signal));
  },
  async readCheckpoint(url) {
    const response = await fetch(url);
    if (!response.ok) throw new Error(`${url}: status ${response.status}.`);
    return new Uint8Array(await response.arrayBuffer());
  },
  async openText(_, { text }, isLanguageModel) {
    if (!isLanguageModel && !text.fingerprint) return undefined;
    throw new Error(
      `in a browser, a finder takes only models whose text encoder is a sentence model or CLIP, and this has ${text.id}.`,
    );
  },
};
