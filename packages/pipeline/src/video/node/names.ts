import { languageTag } from '../../subtitles/language.js';

const VIDEO =
  /\.(3g2|3gp|asf|avi|divx|dv|f4v|flv|m2ts|m2v|m4v|mkv|mov|mp4|mpeg|mpg|mts|mxf|ogv|qt|rm|rmvb|ts|vob|webm|wmv|wtv)$/i;
const SOUND = /\.(aac|ac3|aif|aiff|amr|caf|flac|m4a|m4b|mka|mp3|oga|ogg|opus|wav|wma)$/i;
/** What Plex, Jellyfin and Kodi allow beside the language. `hi` is also Hindi. */
const KINDS = new Set(['forced', 'foreign', 'sdh', 'cc', 'hi', 'default']);
const MOST_LABELS = 3;

export const isVideoName = (name: string): boolean => VIDEO.test(name);
export const isSoundName = (name: string): boolean => SOUND.test(name);

/** Names match in any case, and whether or not their accents are composed. */
export const fold = (name: string): string => name.normalize().toLowerCase();

/** The stems that a video's subtitles may have: `talk.mp4` and `talk`. */
export const stemsOf = (video: string): string[] => [...new Set([fold(video), fold(video).replace(/\.[^.]*$/, '')])];

/** One way to read the name of a file of subtitles. */
export interface Labels {
  /** Of the video that it would belong to. */
  readonly stem: string;
  readonly language?: string;
  readonly forced: boolean;
}

/** Each way to read a name, the longest stem first: `talk.de.srt` is that of `talk.de`, or the German of `talk`. */
export function labelsOf(name: string): Labels[] {
  const parts = fold(name).split('.').slice(0, -1);
  const readings: Labels[] = [];
  for (let count = 0; count <= MOST_LABELS && count < parts.length; count++) {
    const labels = parts.slice(parts.length - count);
    const [other, ...more] = labels.filter((label, at) => !KINDS.has(label) || (label === 'hi' && at === 0));
    const language = other === undefined ? undefined : languageTag(other);
    // talk.mkv.srt belongs to talk.mkv, not to talk.mp4.
    const isLabel = other === undefined || other === 'und' || (language && !VIDEO.test(`.${other}`));
    if (!isLabel || more.length > 0) continue;
    const forced = labels.includes('forced') || labels.includes('foreign');
    readings.push({ stem: parts.slice(0, parts.length - count).join('.'), language, forced });
  }
  return readings;
}
