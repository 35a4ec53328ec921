// Runs a transcriber. One of the user's own may give or throw anything, and that is no fault of the input.
import type { TranscribeOptions, Transcriber, TranscriptPart } from '@vtg/core';
import { validate } from '@vtg/core/internal';
import { VtgError } from '@vtg/metrics';
import { z } from 'zod';
import { blameModel } from '../encoders.js';

const seconds = z.number().min(0);
const segment = z
  .object({ start: seconds, end: seconds, text: z.string().trim() })
  .refine(({ start, end }) => start <= end, 'ends before it starts');
const part = z.object({ segments: z.array(segment), until: seconds, language: z.string().optional() });

/** Throws unless the option `speech` is false, a name, or has the fields of a transcriber. */
export function expectTranscriber(choice: unknown): void {
  const { id, sampleRate, transcribe } = Object(choice) as Partial<Transcriber>;
  if (choice === undefined || choice === false || (typeof choice === 'string' && choice !== '')) return;
  const hasRate = Number.isInteger(sampleRate) && Number(sampleRate) > 0;
  if (typeof id === 'string' && id !== '' && hasRate && typeof transcribe === 'function') return;
  throw new VtgError(
    'INVALID_ARGUMENT',
    "speech must be false, a model's name or folder, or a transcriber: { id, sampleRate, transcribe }.",
  );
}

/** A transcriber's parts, checked. The sound's decoder is stopped at the end, however much of it was read. */
export async function* partsOf(
  transcriber: Transcriber,
  sound: AsyncGenerator<Float32Array>,
  options: TranscribeOptions,
): AsyncGenerator<TranscriptPart> {
  const name = `the transcriber ${transcriber.id}`;
  try {
    for await (const given of transcriber.transcribe(sound, options))
      yield validate(`${name} gave a part that is not valid`, part, given, 'MODEL_UNAVAILABLE');
  } catch (cause) {
    blameModel(name, cause, options.signal);
  } finally {
    await sound.return(undefined);
  }
}
