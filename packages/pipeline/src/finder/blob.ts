import { isSubtitleName, parseSubtitles } from '../subtitles/parse.js';
import type { Media } from '../video/contracts.js';
import type { Input } from './contracts.js';

/** A `File` that is named as subtitles are is read as such. Any other, and bare bytes, are media. */
export async function openBlob(
  source: Blob | Uint8Array,
  openMedia: (source: Blob | Uint8Array) => Promise<Media>,
): Promise<Input> {
  if (!('name' in source && isSubtitleName(`${source.name}`))) return { media: await openMedia(source) };
  return { cues: async () => parseSubtitles(new Uint8Array(await (source as Blob).arrayBuffer())) };
}
