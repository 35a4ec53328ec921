import { VtgError } from '../error.js';

/** A part of a file, and where it stands. */
export interface Located<Value> {
  value: Value;
  origin: string;
}

/** Gives text plain line ends and no byte order marks at their starts. Throws if nothing is in it. */
export function cleanText(text: string, source: string): string {
  if (text.trim() === '') throw new VtgError('BAD_INPUT', `${source}: the file is empty.`);
  if (text.includes('\0')) throw new VtgError('BAD_INPUT', `${source}: this is not UTF-8 text. Save it as UTF-8.`);
  return text.replace(/\r\n?/g, '\n').replace(/^\uFEFF+/gm, '');
}

/** The lines that are not blank, trimmed. */
export function linesOf(text: string, source: string): Located<string>[] {
  return text
    .split('\n')
    .map((line, i) => ({ value: line.trim(), origin: `${source}, line ${i + 1}` }))
    .filter((line) => line.value !== '');
}
