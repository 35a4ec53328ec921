import { decodeHTMLStrict } from 'entities';

/** Only known tags, so that `<inaudible>` and `x < y` stay. */
const TAG = /<\/?(?:[bcipsuv]|em|font|lang|ruby|span|strong)(?:[.\s][^<>]*)?>/gi;
const KARAOKE_TIME = /<\d+:[\d:.,]+>/g;
const PRONUNCIATION = /<rt>[^<]*(?:<\/rt>)?/gi;
const OVERRIDE = /\{(?:\\[^{}]*|\/?[biu])\}/g;
const LINE_BREAK = /\n|<br\s*\/?>|<BR\s*\/?>|\\N/;

/** Single spaces, and no marks of writing direction. */
export const tidy = (text: string): string =>
  text
    .replace(/[\u200B\u200E\u200F\u202A-\u202E]/g, '')
    .replace(/\s+/g, ' ')
    .trim();

/** The lines of a cue that have words, without tags and entities. */
export function plainLines(lines: readonly string[]): string[] {
  return [PRONUNCIATION, TAG, KARAOKE_TIME, OVERRIDE]
    .reduce((text, markup) => text.replace(markup, ''), lines.join('\n'))
    .split(LINE_BREAK)
    .map((line) => tidy(decodeHTMLStrict(line.replaceAll('\\h', ' '))))
    .filter(Boolean);
}
