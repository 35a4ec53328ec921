import { VtgError } from '@vtg/metrics';
import type { Cue } from '../video/contracts.js';
import type { Draft } from './draft.js';
import { mustBe, time } from './fields.js';
import { tidy } from './markup.js';
import { spaced } from './sentences.js';
import { readClock } from './timing-line.js';

/** Where the entries are in the JSON of openai-whisper and WhisperX, whisper.cpp, Transformers, and OpenAI's API. */
const LISTS = ['segments', 'transcription', 'chunks', 'word_segments', 'words'];
const OPENS_LIST = new RegExp(String.raw`(?:^\s*|"(?:${LISTS.join('|')})"\s*:\s*)\[\s*\{`);

type Fields = Record<string, unknown>;

/** Whether the start of some JSON is that of a transcript, even one that cannot be read. */
export const looksLikeTranscript = (head: string): boolean =>
  OPENS_LIST.test(head) &&
  /"(?:text|word)"\s*:/.test(head) &&
  /"(?:start"\s*:|timestamp"\s*:\s*\[|offsets"\s*:\s*\{)/.test(head);

/** Python writes NaN and Infinity, which JSON lacks. */
function withoutNaN(source: string): string {
  let inString = false;
  return source.replace(/\\.|"|NaN|-?Infinity/g, (token) => {
    if (token === '"') inString = !inString;
    return inString || token === '"' || token[0] === '\\' ? token : 'null';
  });
}

function parseJson(given: string): unknown {
  const source = /NaN|Infinity/.test(given) ? withoutNaN(given) : given;
  try {
    return JSON.parse(source);
  } catch (cause) {
    const { message } = cause as Error;
    const position = /position (\d+)/.exec(message)?.[1];
    const place = position ? `line ${source.slice(0, Number(position)).split(/\r\n?|\n/).length}: ` : '';
    throw new VtgError('BAD_INPUT', `${place}not valid JSON (${tidy(message)}).`, { cause });
  }
}

const secondsOf = (value: unknown): number | undefined =>
  value == null
    ? undefined
    : (time.safeParse(value).data ?? (typeof value === 'string' ? readClock(value) : undefined));

function readTimes({ timestamp, offsets, start, end, duration }: Fields): Pick<Draft, 'start' | 'end' | 'flaw'> {
  const { from, to } = Object(offsets) as Fields;
  const given = Array.isArray(timestamp) ? timestamp : offsets ? [from, to] : [start, end];
  // whisper.cpp counts milliseconds.
  const perSecond = offsets && !Array.isArray(timestamp) ? 1000 : 1;
  const [first, last] = [0, 1].map((at) => secondsOf(given[at])).map((value) => value && value / perSecond);
  const flawOf = (name: string, input: unknown) => `its ${name} ${mustBe('a number of seconds').error({ input })}`;
  if (first === undefined) return { end: last, flaw: flawOf('start', given[0]) };
  const length = given[1] === undefined ? secondsOf(duration) : undefined;
  if (length !== undefined) return { start: first, end: first + length };
  // Transformers gives a null end where the sound stops within a sentence.
  const isFlawed = last === undefined && given[1] !== null;
  return { start: first, end: last, flaw: isFlawed ? flawOf('end', given[1]) : undefined };
}

function textOf({ text, word }: Fields): string | undefined {
  const given = text ?? word;
  return typeof given === 'string' || typeof given === 'number' ? String(given) : undefined;
}

/** A segment's words. WhisperX gives numbers no times, and those follow on the word before. */
function timedWords(words: unknown, from = 0): Cue[] {
  let reached = from;
  const timed = (Array.isArray(words) ? words : []).map((word) => {
    const { start = reached, end = start } = readTimes(Object(word));
    reached = Math.max(start, end);
    return { start, end: reached, text: tidy(textOf(Object(word)) ?? '') };
  });
  return spaced(timed.filter(({ text }) => text !== ''));
}

function readEntry(entry: unknown, place: string): Draft {
  const fields: Fields = Object(entry);
  const times = readTimes(fields);
  const words = () => timedWords(fields.words, times.start);
  const text =
    textOf(fields) ??
    (Array.isArray(fields.words)
      ? words()
          .map(({ text }) => text)
          .join('')
      : undefined);
  if (text === undefined) return { place, lines: [], flaw: `its text ${mustBe('text').error({ input: fields.text })}` };
  const line = tidy(text);
  return line === '' ? { place, lines: [], start: times.start } : { ...times, place, lines: [line], timedWords: words };
}

/** Joins the tokens of one word, as whisper.cpp gives them: " kne" and "ad". Only a word's first has a space. */
function withWholeWords(drafts: readonly Draft[], texts: readonly string[]): Draft[] {
  const isToken = (text: string): boolean => /^ ?\S{1,30}$/.test(text);
  const areTokens = texts.filter((text) => text[0] === ' ' && isToken(text)).length > texts.length / 2;
  const joined: Draft[] = [];
  for (const [at, draft] of drafts.entries()) {
    const word = joined.at(-1);
    const continues = areTokens && texts[at][0] !== ' ' && isToken(texts[at]) && isToken(word?.lines[0] ?? '');
    if (word && continues && !draft.flaw && draft.start === word.end)
      joined[joined.length - 1] = { ...word, end: draft.end, lines: [word.lines[0] + draft.lines.join('')] };
    else joined.push(draft);
  }
  return joined;
}

/** @param usualMost - In seconds. Entries that mostly last longer, between whole numbers, are timed in milliseconds. */
function checkUnit(drafts: readonly Draft[], usualMost: number): void {
  const isWhole = drafts.every(({ start = 0, end = 0 }) => Number.isInteger(start) && Number.isInteger(end));
  const long = drafts.filter(({ start = 0, end = 0 }) => end - start >= usualMost);
  if (!isWhole || long.length < 2 || long.length <= drafts.length / 2) return;
  const { place, start, end } = long[0];
  throw new VtgError(
    'BAD_INPUT',
    `${place}: it lasts from ${start} to ${end}. Times must be seconds, and these look like milliseconds.`,
  );
}

/** Reads the cues of a transcript in JSON, in the file's order. Those of Transformers are known not to overlap. */
export function readWhisper(source: string): { drafts: Draft[]; mayOverlap: boolean } {
  const json = parseJson(source) as Fields;
  const lists = LISTS.filter((name) => Array.isArray(json[name]));
  const name = lists.find((list) => (json[list] as unknown[]).length > 0) ?? lists[0] ?? '';
  const entries = Array.isArray(json) ? json : json[name];
  if (!Array.isArray(entries)) {
    throw new VtgError(
      'BAD_INPUT',
      'this JSON is no Whisper transcript with times: it has no list of segments, transcription, chunks or words.',
    );
  }
  const drafts = entries.map((entry, at) => readEntry(entry, `${name}[${at}]`));
  checkUnit(drafts, name.startsWith('word') ? 50 : 1000);
  const texts = entries.map((entry) => textOf(Object(entry)) ?? '');
  return { drafts: withWholeWords(drafts, texts), mayOverlap: !Array.isArray(Object(entries[0]).timestamp) };
}
