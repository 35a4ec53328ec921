import type { Cue } from '../video/contracts.js';
import { readBlocks } from './blocks.js';
import { plainLines } from './markup.js';
import { unroll } from './rolling.js';
import { readWhisper } from './whisper.js';

/** Whether a file's name is that of subtitles or of a transcript. */
export const isSubtitleName = (name: string): boolean => /\.(srt|vtt|json)$/i.test(name);

function decode(bytes: Uint8Array): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch (cause) {
    throw new Error('this is not UTF-8 text. Save the subtitles as UTF-8.', { cause });
  }
}

const byTime = (a: Omit<Cue, 'text'>, b: Omit<Cue, 'text'>): number => a.start - b.start || a.end - b.end;

/**
 * Reads SRT, WebVTT, or the JSON of openai-whisper, whisper.cpp or transformers, which are told apart by content.
 *
 * @param data - Text, or its bytes in UTF-8.
 * @returns The cues that have words, by time, each as one line of plain text. They may overlap.
 * @throws If a cue cannot be read. The message names its place, and is made to follow the file's name and a colon.
 */
export function parseSubtitles(data: Uint8Array | string): Cue[] {
  // Files that were joined have byte-order marks in the middle.
  const text = (typeof data === 'string' ? data : decode(data)).replaceAll('\uFEFF', '');
  if (text.trim() === '') throw new Error('the file is empty.');
  if (/^\s*(\{|\[\s*[{\]])/.test(text)) return readWhisper(text).sort(byTime);
  const blocks = readBlocks(text)
    .map((block) => ({ ...block, lines: plainLines(block.lines) }))
    .filter(({ lines }) => lines.length > 0);
  return unroll(blocks.sort(byTime)).map(({ start, end, lines }) => ({ start, end, text: lines.join(' ') }));
}
