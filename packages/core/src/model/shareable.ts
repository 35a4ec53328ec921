import type { ModelCard } from './checkpoint.js';
import { withoutWords } from './fingerprint.js';
import { idWithoutFolders, withoutFolders } from './without-folders.js';

/** A card without what is private to its maker: the folders in its paths, and traces of the training queries. */
export function shareableCard({ video, text: { queries: _, ...text }, ...card }: ModelCard): ModelCard {
  const { encoder, source } = video;
  return {
    ...card,
    video: {
      ...video,
      encoder: encoder && idWithoutFolders(encoder),
      source: source && { ...source, model: withoutFolders(source.model) },
    },
    text: {
      ...text,
      id: idWithoutFolders(text.id),
      location: text.location && withoutFolders(text.location),
      fingerprint: text.fingerprint && withoutWords(text.fingerprint),
    },
  };
}
