import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { pipeline, type Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { VtgError } from '@vtg/metrics';
import { z } from 'zod';
import { toDotPath } from 'zod/v4/core';
import { mustBe, time } from '../subtitles/fields.js';
import type { Cue } from '../video/contracts.js';

/** One line of a caption file. */
export interface CaptionedVideo {
  readonly video: string;
  readonly duration?: number;
  /** One for each clip, or each with its own time. */
  readonly captions: readonly string[] | readonly Cue[];
  /** The file and the line, for messages. */
  readonly origin: string;
}

const text = z.string(mustBe('text')).trim();
const cue = z
  .object({ start: time, end: time, text }, mustBe('{start, end, text}, as the first caption is'))
  .refine(({ start, end }) => start <= end, 'ends before it starts');

const recordOf = <Caption extends z.ZodType>(caption: Caption) =>
  z.object(
    {
      vid: z.preprocess((value) => (Number.isSafeInteger(value) ? String(value) : value), text.min(1, 'is empty')),
      duration: time.refine((value) => value > 0, mustBe('above 0')).nullish(),
      captions: z.array(caption, mustBe('a list')),
    },
    mustBe('an object with vid and captions, one on each line'),
  );
const [listed, timed] = [recordOf(text), recordOf(cue)];

function parseLine(line: string, origin: string): CaptionedVideo {
  let json: { captions?: unknown[] } | null;
  try {
    json = JSON.parse(line);
  } catch (cause) {
    throw new VtgError(
      'BAD_INPUT',
      `${origin}: not valid JSON (${(cause as Error).message}). Each line must hold one video.`,
      {
        cause,
      },
    );
  }
  const { data, error } = (json?.captions?.[0] instanceof Object ? timed : listed).safeParse(json);
  if (data) return { video: data.vid, duration: data.duration ?? undefined, captions: data.captions, origin };
  const [{ path, message }] = error.issues;
  throw new VtgError('BAD_INPUT', `${origin}: ${toDotPath(path) || 'the record'} ${message}.`);
}

const FAULTS: Record<string, string> = {
  ENOENT: 'no such file',
  Z_BUF_ERROR: 'the gzip file is cut off',
  Z_DATA_ERROR: 'the gzip file is damaged, or is not one',
  ERR_ENCODING_INVALID_ENCODED_DATA: 'this is not UTF-8 text. Captions are JSON Lines, and a gzipped file ends in .gz',
};

async function* linesOf(path: string): AsyncGenerator<string> {
  try {
    if (!(await stat(path)).isFile()) throw new VtgError('BAD_INPUT', 'this is a folder or a pipe, not a file');
    const file = createReadStream(path);
    // An error of either stream reaches the loop below.
    const bytes: Readable = /\.gz$/i.test(path) ? pipeline(file, createGunzip(), () => undefined) : file;
    const decoder = new TextDecoder('utf-8', { fatal: true });
    // Not readline, which also breaks at U+2028 and so would split a caption.
    let [rest, afterReturn] = ['', false];
    for await (const chunk of bytes) {
      const decoded = decoder.decode(chunk, { stream: true });
      // A chunk may end between a CR and its LF.
      const lines: string[] = (afterReturn ? decoded.replace(/^\n/, '') : decoded).split(/\r\n?|\n/);
      afterReturn = decoded.endsWith('\r');
      lines[0] = rest + lines[0];
      rest = lines.pop() as string;
      yield* lines;
    }
    yield rest + decoder.decode();
  } catch (cause) {
    const { code = '', message } = cause as NodeJS.ErrnoException;
    throw new VtgError('BAD_INPUT', `${path}: ${FAULTS[code] ?? message}.`, { cause });
  }
}

/** Streams the videos of a JSON Lines file, which is gzipped if its name ends in `.gz`. */
export async function* readCaptions(path: string): AsyncGenerator<CaptionedVideo> {
  let [number, videos] = [0, 0];
  for await (const line of linesOf(path)) {
    number++;
    if (line.trim() === '') continue;
    videos++;
    yield parseLine(line.trim(), `${path}, line ${number}`);
  }
  if (videos === 0) throw new VtgError('BAD_INPUT', `${path}: the file is empty.`);
}

/** Whether the captions come one for each clip, with no times. */
export const isListed = ({ captions }: CaptionedVideo): boolean => typeof captions[0] === 'string';
