import type { Transcriber } from '@vtg/core';
import { isVtgError } from '@vtg/metrics';
import type { Media, SoundTrack } from '../../video/contracts.js';
import type { Journal } from '../contracts.js';
import type { SourceOptions } from '../source.js';
import { partsOf } from './parts.js';
import { encodeStretch, joined, type Stretch } from './records.js';

const toMilliseconds = (seconds: number): number => Math.round(seconds * 1000) / 1000;

/**
 * Transcribes a track after what is `known`, and keeps each stretch in the journal. Sound that breaks off gives its words
 * and a warning, but no last stretch, so that the decoder gets another try next time.
 */
export async function transcribeRest(
  media: Media,
  transcriber: Transcriber,
  { track, known, journal }: { track: SoundTrack; known: Stretch; journal?: Journal },
  { language, onProgress, signal }: SourceOptions,
): Promise<Stretch> {
  const [from, total] = [known.until, Math.ceil(media.duration)];
  const warnings = new Set(known.warnings);
  let [all, heard] = [known, known.language];
  let waiting: Stretch['cues'] = [];
  let fault: string | undefined;

  async function* sound(): AsyncGenerator<Float32Array> {
    const onWarning = (message: string): void => void warnings.add(message);
    try {
      yield* media.sound({ sampleRate: transcriber.sampleRate, track: track.number, from, signal, onWarning });
    } catch (error) {
      if (!isVtgError(error, 'BAD_INPUT')) throw error;
      fault = error.message;
    }
  }
  const stretchUntil = (until: number, isLast: boolean): Stretch => ({
    from: all.until,
    until,
    cues: waiting,
    language: heard,
    warnings: [...warnings],
    isLast,
  });
  async function keep(stretch: Stretch): Promise<void> {
    await journal?.append(encodeStretch(stretch));
    [all, waiting] = [joined(all, stretch), []];
  }
  const report = (): void => onProgress?.({ reads: 'speech', done: Math.min(Math.floor(all.until), total - 1), total });

  report();
  const options = { language: language?.split('-')[0], lastLanguage: known.language, signal };
  for await (const { segments, until, language: spoken } of partsOf(transcriber, sound(), options)) {
    heard = spoken ?? heard;
    for (const { start, end, text } of segments)
      if (text !== '')
        waiting.push({ start: toMilliseconds(from + start), end: toMilliseconds(from + end), text, language: heard });
    if (from + until > all.until) await keep(stretchUntil(from + until, false));
    report();
    signal?.throwIfAborted();
  }
  // A transcriber may answer a signal by simply ending.
  signal?.throwIfAborted();
  if (fault === undefined) await keep(stretchUntil(all.until, true));
  else all = joined(all, { ...stretchUntil(all.until, false), warnings: [...warnings, fault] });
  onProgress?.({ reads: 'speech', done: total, total });
  return all;
}
