// Cuts a recording into windows at its pauses. What comes next depends only on the sound from there on and on the
// language, so a transcript can be resumed after any part.
import type { TranscribeOptions, TranscriptPart } from '@vtg/core';
import { VtgError } from '@vtg/metrics';
import { nextTask } from '../encoders/on-demand.js';
import type { Reading, recognise, Speech } from './guards.js';
import { SAMPLE_RATE } from './log-mel.js';
import { Loudness, STEP, stepsIn } from './loudness.js';
import { segmentsOf, type TimedText } from './segments.js';

/** Runs the network on one window. */
export type Recogniser = (samples: Float32Array, reading: Reading) => ReturnType<typeof recognise>;

/** The silence that is kept before a window's first sound. */
const LEAD_IN = stepsIn(0.2);

/** A window of this length is not shortened further. */
const SHORTEST = stepsIn(8);

/** With this much sound after its last word, the model may have stopped early. */
const UNREAD = stepsIn(1.5);

/** What has been made of the first samples of a buffer. */
interface Progress {
  readonly steps: number;
  readonly segments?: readonly TimedText[];
  readonly speech?: Speech;
}

/** Where to end a window of at most `steps`: at the best pause in its last third. */
const cutWithin = (loudness: Loudness, steps: number): number =>
  loudness.quietest({ start: Math.ceil((2 * steps) / 3), end: steps });

async function readWindow(
  buffer: Float32Array,
  isLast: boolean,
  recogniser: Recogniser,
  language?: string,
): Promise<Progress> {
  const whole = new Loudness(buffer);
  const silence = whole.leadingSilence;
  if (silence === whole.steps) return { steps: silence };
  if (silence > 2 * LEAD_IN) return { steps: silence - LEAD_IN };

  for (let steps = isLast ? whole.steps : cutWithin(whole, whole.steps); ; ) {
    const samples = buffer.subarray(0, steps * STEP);
    const loudness = new Loudness(samples);
    const { gain } = loudness;
    const speech = await recogniser(
      samples.map((sample) => sample * gain),
      { language, canShorten: steps > SHORTEST },
    );
    if (speech === 'no speech') return { steps };
    if (speech === 'shorten') {
      steps = cutWithin(whole, Math.ceil(0.6 * steps));
      continue;
    }
    const segments = segmentsOf(speech.pieces, loudness).filter((segment) => loudness.audible(segment) > 0);
    const end = segments.at(-1)?.end ?? steps;
    if (loudness.active({ start: end, end: steps }) < UNREAD) return { steps, segments, speech };
    return { steps: loudness.quietest({ start: end, end: end + stepsIn(0.5) }), segments, speech };
  }
}

function expectSamples(piece: unknown): void {
  if (!ArrayBuffer.isView(piece) || piece.constructor.name !== 'Float32Array')
    throw new VtgError('INVALID_ARGUMENT', 'the sound must be pieces that are each a Float32Array, such as [samples].');
}

/** Transcribes sound of any length, and holds one window of `windowSteps` at a time. */
export async function* transcribeInWindows(
  sound: AsyncIterable<Float32Array> | Iterable<Float32Array>,
  windowSteps: number,
  recogniser: Recogniser,
  { language, signal }: TranscribeOptions,
): AsyncGenerator<TranscriptPart> {
  const buffer = new Float32Array(windowSteps * STEP);
  let [offset, filled] = [0, 0];
  let likelyLanguage: string | undefined;

  async function nextPart(isLast: boolean): Promise<TranscriptPart> {
    await nextTask();
    signal?.throwIfAborted();
    const { steps, segments = [], speech } = await readWindow(buffer.subarray(0, filled), isLast, recogniser, language);
    const [start, used] = [offset, Math.min(steps * STEP, filled)];
    buffer.copyWithin(0, used, filled);
    offset += used;
    filled -= used;
    if (speech && segments.length > 0) {
      likelyLanguage ??= speech.language;
      if (speech.settlesLanguage) language ??= speech.language;
    }
    if (isLast && filled === 0) language ??= likelyLanguage;
    const seconds = (step: number): number => (start + Math.min(step * STEP, used)) / SAMPLE_RATE;
    return {
      segments: segments.map(({ text, start, end }) => ({ start: seconds(start), end: seconds(end), text })),
      until: offset / SAMPLE_RATE,
      ...(language && { language }),
    };
  }

  signal?.throwIfAborted();
  for await (const piece of sound) {
    signal?.throwIfAborted();
    expectSamples(piece);
    for (let at = 0; at < piece.length; ) {
      // A full buffer waits for more sound, so that the last window is known for what it is.
      if (filled === buffer.length) yield await nextPart(false);
      const taken = piece.subarray(at, at + buffer.length - filled);
      if (!taken.every(Number.isFinite))
        throw new VtgError('BAD_INPUT', 'the sound has a sample that is not a finite number.');
      buffer.set(taken, filled);
      filled += taken.length;
      at += taken.length;
    }
  }
  while (filled > 0) yield await nextPart(true);
}
