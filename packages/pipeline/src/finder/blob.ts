import { chooseWords } from '../subtitles/choose.js';
import { isSubtitleName } from '../subtitles/formats.js';
import { parseSubtitles } from '../subtitles/parse.js';
import type { Media } from '../video/contracts.js';
import type { Input, Journal } from './contracts.js';

type OpenBlob = (source: Blob | Uint8Array, openMedia: (source: Blob | Uint8Array) => Promise<Media>) => Promise<Input>;

function memoryJournal(journals: Map<string, Uint8Array[]>, key: string): Journal {
  const records = journals.get(key) ?? [];
  journals.set(key, records);
  return {
    read: () => records,
    append: async (record) => void records.push(record),
    remove: async () => void journals.delete(key),
  };
}

/**
 * A `File` that is named as subtitles are is read as such. Any other, and bare bytes, are media. A `Blob` cannot change,
 * so its transcript and its unfinished work are kept in memory for as long as it lives.
 */
export function blobOpener(): OpenBlob {
  const unfinished = new WeakMap<Blob, Map<string, Uint8Array[]>>();
  return async (source, openMedia) => {
    if ('name' in source && isSubtitleName(`${source.name}`)) {
      const read = async () => new Uint8Array(await (source as Blob).arrayBuffer());
      return { words: async (options) => ({ cues: parseSubtitles(await read(), options) }) };
    }
    const media = await openMedia(source);
    const input: Input = { media, words: (options) => chooseWords(media.subtitles, options) };
    if (!(source instanceof Blob)) return input;
    const journals = unfinished.get(source) ?? new Map();
    unfinished.set(source, journals);
    const journal: Input['journal'] = async (key) => memoryJournal(journals, JSON.stringify(key));
    return { ...input, journal, transcript: journal };
  };
}
