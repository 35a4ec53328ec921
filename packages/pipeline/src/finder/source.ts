// What a finder may be given, and how a fault of it is reported.
import { isVtgError, VtgError } from '@vtg/metrics';
import { z } from 'zod';
import { toDotPath } from 'zod/v4/core';
import { parseLanguage } from '../subtitles/language.js';
import type { IndexingOptions, Input, Platform, Source, Transcript } from './contracts.js';
import { isSetupFault } from './encoders.js';

export interface SourceOptions extends IndexingOptions {
  onWarning(message: string): void;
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
export function checkTranscript(given: Transcript): Transcript {
  const { data, error } = transcript.safeParse(given);
  if (!data) throw new VtgError('INVALID_ARGUMENT', `${toDotPath(error.issues[0].path)} ${error.issues[0].message}.`);
  return { ...data, cues: data.cues.filter(({ text }) => text !== '').sort((a, b) => a.start - b.start) };
}

export function isFile(source: Source): source is Exclude<Source, Transcript> {
  if (typeof source === 'string' || ArrayBuffer.isView(source) || source instanceof Blob) return true;
  if (Object(source).cues) return false;
  throw new VtgError('INVALID_ARGUMENT', "index: give a path, a File, a video's bytes as a Uint8Array, or { cues }.");
}

/**
 * Runs work on an opened source, with a checked language. The warnings and faults of a file that has a name are reported
 * under that name.
 */
export async function withInput<Options extends SourceOptions, T>(
  source: Source,
  options: Options,
  platform: Platform,
  work: (input: Input, options: Options) => Promise<T>,
): Promise<T> {
  const { signal } = options;
  signal?.throwIfAborted();
  const language = options.language === undefined ? undefined : parseLanguage(options.language);
  const name: unknown = typeof source === 'string' ? source : Object(source).name;
  const named = (message: string): string => (typeof name === 'string' ? `${name}: ${message}` : message);
  const onWarning = (message: string): void => options.onWarning(named(message));
  let input: Input = {};
  try {
    if (isFile(source)) input = await platform.openInput(source, signal);
    return await work(input, { ...options, language, onWarning });
  } catch (cause) {
    signal?.throwIfAborted();
    if (isSetupFault(cause)) throw cause;
    throw new VtgError(isVtgError(cause) ? cause.code : 'BAD_INPUT', named((cause as Error).message), { cause });
  } finally {
    await input.media?.close();
  }
}
