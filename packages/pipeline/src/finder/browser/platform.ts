import { VtgError } from '@vtg/metrics';
import { isModelName } from '@vtg/models';
import { openPretrained, openSpeechModel } from '../../encoders/browser/open.js';
import type { RuntimeOptions } from '../../encoders/options.js';
import { openMedia } from '../../video/browser/media.js';
import { blobOpener } from '../blob.js';
import type { Platform } from '../contracts.js';

const onHub = (location?: string): string | undefined => (location && isModelName(location) ? location : undefined);

export function browserPlatform(options: RuntimeOptions): Platform {
  const openBlob = blobOpener();
  return {
    prefersGpu: true,
    openEncoder: (model, settings, storedDtype) => openPretrained(model, { ...options, settings }, storedDtype),
    async openTower(model) {
      throw new VtgError(
        'UNSUPPORTED',
        `the model reads the visual tokens of ${model}, which a finder makes only in Node.`,
      );
    },
    openTranscriber: (model) => openSpeechModel(model, options),
    async openInput(source, signal) {
      if (typeof source === 'string')
        throw new VtgError('INVALID_ARGUMENT', 'index: a browser has no paths. Give a File, a Blob or bytes.');
      return openBlob(source, (file) => openMedia(file, signal));
    },
    async readCheckpoint(url) {
      const response = await fetch(url);
      if (!response.ok) throw new VtgError('NOT_FOUND', `${url}: status ${response.status}.`);
      return { bytes: new Uint8Array(await response.arrayBuffer()) };
    },
    locateEncoders: async ({ text, video }) => ({ text: onHub(text.location), features: onHub(video.source?.model) }),
    async openText(_, { text }, isLanguageModel) {
      if (!isLanguageModel && !text.fingerprint) return undefined;
      throw new VtgError(
        'UNSUPPORTED',
        `in a browser, a finder takes only models whose text encoder is a sentence model, SigLIP or CLIP, and this has ${text.id}.`,
      );
    },
  };
}
