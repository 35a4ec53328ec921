import { chooseWords } from '../subtitles/choose.js';
import { isSubtitleName } from '../subtitles/formats.js';
import { parseSubtitles } from '../subtitles/parse.js';
import type { Media } from '../video/contracts.js';
import type { Input } from './contracts.js';

/** A `File` that is named as subtitles are is read as such. Any other, and bare bytes, are media. */
export async function openBlob(
  source: Blob | Uint8Array,
  openMedia: (source: Blob | Uint8Array) => Promise<Media>,
): Promise<Input> {
  if ('name' in source && isSubtitleName(`${source.name}`)) {
    const read = async () => new Uint8Array(await (source as Blob).arrayBuffer());
    return { words: async (options) => ({ cues: parseSubtitles(await read(), options) }) };
  }
  const media = await openMedia(source);
  return { media, words: (options) => chooseWords(media.subtitles, options) };
}
