import { z } from 'zod';
import { toDotPath } from 'zod/v4/core';
import type { Cue } from '../video/contracts.js';
import { mustBe, time } from './fields.js';
import { tidy } from './markup.js';

/** The pace of speech, for last words that have no end. */
const SECONDS_PER_WORD = 0.4;

const text = z.string(mustBe('text'));
const object = <Shape extends z.ZodRawShape>(shape: Shape) => z.object(shape, mustBe('an object'));

/** An entry of each program's list, by the name of that list. */
const ENTRIES: Record<string, z.ZodType<{ start: number; end: number | null; text: string }>> = {
  // openai-whisper
  segments: object({ start: time, end: time, text }),
  // whisper.cpp, in milliseconds
  transcription: object({ offsets: object({ from: time, to: time }), text }).transform(({ offsets, text }) => ({
    start: offsets.from / 1000,
    end: offsets.to / 1000,
    text,
  })),
  // transformers, which gives no end where the sound stops within a sentence
  chunks: object({ timestamp: z.tuple([time, time.nullable()], mustBe('[start, end]')), text }).transform(
    ({ timestamp: [start, end], text }) => ({ start, end, text }),
  ),
};

function parseJson(source: string): Record<string, unknown> {
  try {
    return JSON.parse(source);
  } catch (cause) {
    const { message } = cause as Error;
    const position = /position (\d+)/.exec(message)?.[1];
    const place = position ? `line ${source.slice(0, Number(position)).split(/\r\n?|\n/).length}: ` : '';
    throw new Error(`${place}not valid JSON (${tidy(message)}).`, { cause });
  }
}

/** Reads the cues that have words from a transcript in JSON, in the file's order. */
export function readWhisper(source: string): Cue[] {
  const json = parseJson(source);
  const list = Object.keys(ENTRIES).find((name) => Array.isArray(json[name]));
  if (!list) {
    throw new Error(
      'this JSON is no Whisper transcript with times: it has no list of segments, transcription or chunks.',
    );
  }
  const { data, error } = z.array(ENTRIES[list]).safeParse(json[list]);
  if (!data) throw new Error(`${toDotPath([list, ...error.issues[0].path])} ${error.issues[0].message}.`);
  return data.flatMap(({ start, end, text }, at) => {
    const words = tidy(text);
    if (words === '') return [];
    if (end !== null && end < start)
      throw new Error(`${list}[${at}] ends at ${end} s, before it starts at ${start} s.`);
    const next = data[at + 1]?.start ?? start;
    const likelyEnd = next > start ? next : start + SECONDS_PER_WORD * words.split(' ').length;
    return [{ start, end: end ?? likelyEnd, text: words }];
  });
}
