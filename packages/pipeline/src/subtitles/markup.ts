import { decodeHTMLStrict } from 'entities';

/** Only the tags of subtitles, written as tags are, so that `<inaudible>` and `i<b and j>0` stay. */
const STYLE_TAG = /<\/?(?:[bcisu]|em|font|lang|ruby|strong)(?:\.[^\s<>]*)?\s?>|<(?:font|lang)\s[^<>]*>/gi;
const WITH_ATTRIBUTES = /<(?:[abipsu]|div|em|span|strong)\s+[a-z][\w:-]*=["'#][^<>]*>/gi;
/** Bare, these are tags only in a cue that also closes one. Otherwise someone speaks of HTML. */
const [HTML_TAG, HTML_END_TAG] = [/<\/?(?:a|div|p|span)>/gi, /<\/(?:a|div|p|span)>/i];
const VOICE = /<\/?v(?:[.\s][^<>]*)?>/g;
/** WebVTT escapes a spoken `<`, but SRT has `i<v and j>0`. */
const VOICE_IN_SRT = /<\/v>|(?<![\p{L}\p{N}])<v(?:[.\s][^<>]*)?>/gu;
export const KARAOKE_TIME = /<\d+:[\d:.,]+>/g;
const PRONUNCIATION = /<r[pt]>[^<]*(?:<\/r[pt]>)?/gi;
const OVERRIDE = /\{(?:\\[^{}]*|\/?[biu])\}/g;
const LINE_BREAK = /\n|<br\s*\/?>|<BR\s*\/?>|\\N/;

/** whisper.cpp can colour its words for a terminal. */
const COLOUR_CODE = /\p{Cc}\[[\d;]{1,20}m/gu;

/** Single spaces, and no control characters, colour codes or marks of writing direction. */
export const tidy = (text: string): string =>
  text
    .replace(COLOUR_CODE, '')
    .replace(/[\u200B\u200E\u200F\u202A-\u202E]/g, '')
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim();

/** The lines of a cue of SRT or WebVTT that have words, without tags and entities. */
export function plainLines(text: string, isWebVtt: boolean): string[] {
  const markup = [PRONUNCIATION, STYLE_TAG, WITH_ATTRIBUTES, KARAOKE_TIME, OVERRIDE];
  if (HTML_END_TAG.test(text)) markup.push(HTML_TAG);
  return markup
    .reduce((rest, tag) => rest.replace(tag, ''), text.replace(/<\/p>(?=<p[\s>])/gi, '</p>\n'))
    .replace(isWebVtt ? VOICE : VOICE_IN_SRT, ' ')
    .split(LINE_BREAK)
    .map((line) => tidy(decodeHTMLStrict(line.replaceAll('\\h', ' '))))
    .filter(Boolean);
}
