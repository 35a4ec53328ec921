import type { ModelCard } from './checkpoint.js';

const ABSOLUTE = /^(?:[/\\]|[a-z]:[/\\]|file:)/i;

const lastPart = (location: string): string =>
  ABSOLUTE.test(location) ? (location.split(/[/\\]/).findLast(Boolean) ?? 'unnamed') : location;

/** A card that can be shared: an encoder on the disk keeps only its file's or folder's own name. */
export function withoutPaths(card: ModelCard): ModelCard {
  const { text, video } = card;
  return {
    ...card,
    text: { ...text, location: text.location && lastPart(text.location) },
    video: { ...video, source: video.source && { ...video.source, model: lastPart(video.source.model) } },
  };
}
