import type { TimeBase } from '@vtg/core';
import { z } from 'zod';
import { toDotPath } from 'zod/v4/core';
import { SetupError } from '../setup-error.js';
import { chooseWords } from '../subtitles/choose.js';
import type { Cue } from '../video/contracts.js';
import type { IndexingOptions, Input, Platform, Source, Transcript } from './contracts.js';
import type { Encoder, Encoders } from './encoder.js';
import { decodeIndex, encodeIndex, type StoredIndex, type Track } from './index-file.js';
import { frameTrack, timeBaseOf, wordTrack } from './tracks.js';

/** The default steps in seconds. Subtitles' times are no finer than the second of these. */
export const [FRAME_STEP, WORD_STEP] = [1, 2];

/** The models that read a video's frames and its words. What has none is not read. */
export interface Reading {
  readonly frames?: string;
  readonly words?: string;
  readonly step?: number;
}

export interface ReaderContext {
  readonly platform: Platform;
  readonly encoders: Encoders;
  warn(message: string): void;
}

const time = z.number('must be a number of seconds');
const transcript = z.object({
  cues: z.array(
    z
      .object(
        { start: time.min(0, 'must be 0 or more'), end: time, text: z.string('must be text').trim() },
        'must be { start, end, text }',
      )
      .refine(({ start, end }) => start <= end, 'ends before it starts'),
    'must be a list',
  ),
  duration: time.positive('must be above 0').optional(),
});

/** The cues that have words, in order of time. */
function checked(given: Transcript): Transcript {
  const { data, error } = transcript.safeParse(given);
  if (!data) throw new TypeError(`${toDotPath(error.issues[0].path)} ${error.issues[0].message}.`);
  return { ...data, cues: data.cues.filter(({ text }) => text !== '').sort((a, b) => a.start - b.start) };
}

function isFile(source: Source): source is Exclude<Source, Transcript> {
  if (typeof source === 'string' || ArrayBuffer.isView(source) || source instanceof Blob) return true;
  if (Object(source).cues) return false;
  throw new TypeError("index: give a path, a File, a video's bytes as a Uint8Array, or { cues }.");
}

/** Makes a track, unless the input's memo has it whole. */
async function remembered(
  { memo }: Input,
  key: readonly unknown[],
  time: TimeBase,
  make: () => Promise<Track>,
): Promise<Track> {
  const known = await memo
    ?.get(key)
    .then((bytes) => bytes && decodeIndex(bytes).tracks[0])
    .catch(() => undefined);
  if (known?.steps === time.steps) return known;
  const track = await make();
  await memo?.set(key, encodeIndex({ duration: time.duration, step: time.step, tracks: [track], cues: [] }));
  return track;
}

async function readInput(
  input: Input,
  words: Transcript,
  reading: Reading,
  options: IndexingOptions,
  context: ReaderContext,
): Promise<StoredIndex> {
  const { media } = input;
  const duration = media?.duration ?? words.duration ?? words.cues.reduce((last, { end }) => Math.max(last, end), 0);
  const cues = words.cues.filter(({ start }) => start < duration);
  if (cues.length < words.cues.length)
    context.warn(`Cues left out, as they start after the end at ${duration} s: ${words.cues.length - cues.length}.`);
  const framesBy = media?.hasFrames ? reading.frames : undefined;
  if (framesBy === undefined && cues.length === 0) {
    const lacks = [reading.frames && 'no video stream', reading.words && 'no subtitles with words'].filter(Boolean);
    throw new Error(`there is nothing to search: it has ${lacks.join(' and ')}.`);
  }

  const time = timeBaseOf(duration, reading.step ?? (framesBy === undefined ? WORD_STEP : FRAME_STEP));
  const tracks: Track[] = [];
  const add = async (name: string, key: unknown, make: (encoder: Encoder) => Promise<Track>): Promise<void> => {
    const encoder = await context.encoders.get(name);
    options.signal?.throwIfAborted();
    tracks.push(await remembered(input, [encoder.model.digest, time, key], time, () => make(encoder)));
  };
  if (media && framesBy !== undefined)
    await add(framesBy, 'frames', (encoder) => frameTrack(media, encoder, time, options));
  if (reading.words && cues.length > 0)
    await add(reading.words, cues, (encoder) => wordTrack(cues, encoder, time, options));
  return { duration, step: time.step, tracks, cues };
}

async function readOpened(
  source: Source,
  reading: Reading,
  options: IndexingOptions,
  context: ReaderContext,
): Promise<StoredIndex> {
  const { signal } = options;
  const given: Partial<Transcript> = {
    ...(!isFile(source) && checked(source)),
    ...(options.cues && { cues: checked({ cues: options.cues }).cues }),
  };
  const input = isFile(source) ? await context.platform.openInput(source, signal) : {};
  try {
    const own = async (): Promise<readonly Cue[]> =>
      given.cues ??
      checked({ cues: (await input.cues?.()) ?? (await chooseWords(input.media?.subtitles ?? [], { signal })).cues })
        .cues;
    return await readInput(input, { ...given, cues: reading.words ? await own() : [] }, reading, options, context);
  } finally {
    await input.media?.close();
  }
}

/** Turns a source into vectors over time. A fault of a file that has a name is reported under that name. */
export async function readSource(
  source: Source,
  reading: Reading,
  options: IndexingOptions,
  context: ReaderContext,
): Promise<StoredIndex> {
  options.signal?.throwIfAborted();
  const name: unknown = typeof source === 'string' ? source : Object(source).name;
  const warn = (message: string): void => context.warn(typeof name === 'string' ? `${name}: ${message}` : message);
  return readOpened(source, reading, options, { ...context, warn }).catch((cause: Error) => {
    options.signal?.throwIfAborted();
    throw typeof name !== 'string' || cause instanceof SetupError
      ? cause
      : new Error(`${name}: ${cause.message}`, { cause });
  });
}
