// Cuts a recording into windows at its pauses. What comes next depends only on the sound from there on and on the
// language, so a transcript can be resumed after any part.
import type { TranscribeOptions, TranscriptPart } from '@vtg/core';
import { VtgError } from '@vtg/metrics';
import { nextTask } from '../encoders/on-demand.js';
import type { Steps } from './alignment.js';
import type { Reading, recognise, Speech } from './guards.js';
import { SAMPLE_RATE } from './log-mel.js';
import { Loudness, STEP, stepsIn } from './loudness.js';
import { isWholeSentence, segmentsOf, type TimedText, UNSPACED } from './segments.js';

/** Runs the network on one window. */
export type Recogniser = (samples: Float32Array, reading: Reading) => ReturnType<typeof recognise>;

/** The silence that is kept before a window's first sound. */
const LEAD_IN = stepsIn(0.2);

/** A window of this length is not shortened further. */
const SHORTEST = stepsIn(8);

/** With this much sound where it wrote no word, the model may have skipped speech or stopped early. */
const UNREAD = stepsIn(1.5);

/** A sentence's sound has died away this long after its end. */
const CLEAR_GAP = stepsIn(0.14);

/** What has been made of the first samples of a buffer. */
interface Progress {
  readonly steps: number;
  readonly segments?: readonly TimedText[];
  readonly speech?: Speech;
}

/** Where to end a window of at most `steps`: at the best pause in its last third. */
const cutWithin = (loudness: Loudness, steps: number): number =>
  loudness.quietest({ start: Math.ceil((2 * steps) / 3), end: steps });

/** The words in lower case, with a space around each. */
const wordsOf = (segments: readonly TimedText[]): string =>
  ` ${segments.map(({ text }) => text.toLowerCase()).join(' ')} `.replace(/[^\p{L}\p{N}]+/gu, ' ');

/** Some scripts put no space between words, so there any run of letters may be one. */
function holds(words: string, segment: TimedText): boolean {
  const own = wordsOf([segment]);
  return words.includes(UNSPACED.test(segment.text) ? own.trim() : own);
}

/** Gives the network these steps of a buffer, and times the sentences in the buffer's steps. */
async function readSteps(buffer: Float32Array, { start, end }: Steps, recogniser: Recogniser, reading: Reading) {
  const samples = buffer.subarray(start * STEP, end * STEP);
  const loudness = new Loudness(samples);
  const { gain } = loudness;
  const speech = await recogniser(
    samples.map((sample) => sample * gain),
    reading,
  );
  if (typeof speech === 'string') return speech;
  const segments = segmentsOf(speech.pieces, loudness)
    .filter((segment) => loudness.audible(segment) > 0)
    .map((segment) => ({ ...segment, start: start + segment.start, end: start + segment.end }));
  return { speech, segments };
}

/** Adds what is said in the sound before and between these sentences. Whisper may pass over a second, quieter voice. */
async function withSkipped(
  segments: readonly TimedText[],
  loudness: Loudness,
  read: (gap: Steps) => ReturnType<typeof readSteps>,
): Promise<TimedText[]> {
  const all: TimedText[] = [];
  for (const [at, segment] of segments.entries()) {
    const gap = { start: at > 0 ? segments[at - 1].end + CLEAR_GAP : 0, end: segment.start };
    const found = loudness.active(gap) >= UNREAD && (await read(gap));
    // Words that a neighbour has already were only timed wrongly.
    const beside = wordsOf(segments.slice(Math.max(at - 1, 0), at + 1));
    if (typeof found === 'object') all.push(...found.segments.filter((one) => !holds(beside, one)));
    all.push(segment);
  }
  return all;
}

/** The gap before a window's last sentence, if the window ends within that sentence and has enough before it. */
function gapBeforeUnfinished(segments: readonly TimedText[], steps: number): Steps | undefined {
  const next = segments.findLastIndex(({ text }) => isWholeSentence(text)) + 1;
  if (next === 0 || next === segments.length) return undefined;
  const gap = { start: segments[next - 1].end, end: segments[next].start };
  return gap.start >= steps / 2 && gap.end - gap.start >= CLEAR_GAP ? gap : undefined;
}

async function readWindow(
  buffer: Float32Array,
  isLast: boolean,
  recogniser: Recogniser,
  languages: Pick<Reading, 'language' | 'lastLanguage'>,
): Promise<Progress> {
  const loudness = new Loudness(buffer);
  const silence = loudness.leadingSilence;
  if (silence === loudness.steps) return { steps: silence };
  if (silence > 2 * LEAD_IN) return { steps: silence - LEAD_IN };

  const readUpTo = (end: number) =>
    readSteps(buffer, { start: 0, end }, recogniser, { ...languages, canShorten: end > SHORTEST });
  let steps = isLast ? loudness.steps : cutWithin(loudness, loudness.steps);
  let found = await readUpTo(steps);
  while (found === 'shorten') {
    steps = cutWithin(loudness, Math.ceil(0.6 * steps));
    found = await readUpTo(steps);
  }
  if (found === 'no speech') return { steps };

  const { speech, segments } = found;
  const end = segments.at(-1)?.end ?? steps;
  const unfinished = isLast && steps === loudness.steps ? undefined : gapBeforeUnfinished(segments, steps);
  if (unfinished) steps = loudness.quietest(unfinished);
  else if (loudness.active({ start: end, end: steps }) >= UNREAD)
    steps = loudness.quietest({ start: end, end: end + stepsIn(0.5) });
  const kept = segments.filter(({ start }) => start < steps);
  const readGap = (gap: Steps) => readSteps(buffer, gap, recogniser, { language: speech.language, canShorten: false });
  return { steps, speech, segments: await withSkipped(kept, loudness, readGap) };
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
  { language, lastLanguage, signal }: TranscribeOptions,
): AsyncGenerator<TranscriptPart> {
  const buffer = new Float32Array(windowSteps * STEP);
  let [offset, filled] = [0, 0];
  let likelyLanguage: string | undefined;

  async function nextPart(isLast: boolean): Promise<TranscriptPart> {
    await nextTask();
    signal?.throwIfAborted();
    const window = buffer.subarray(0, filled);
    const { steps, segments = [], speech } = await readWindow(window, isLast, recogniser, { language, lastLanguage });
    const [start, used] = [offset, Math.min(steps * STEP, filled)];
    buffer.copyWithin(0, used, filled);
    offset += used;
    filled -= used;
    if (speech && segments.length > 0) {
      likelyLanguage ??= speech.language;
      lastLanguage = speech.sureLanguage ?? lastLanguage;
    }
    const heard = lastLanguage ?? language ?? (isLast && filled === 0 ? likelyLanguage : undefined);
    const seconds = (step: number): number => (start + Math.min(step * STEP, used)) / SAMPLE_RATE;
    return {
      segments: segments.map(({ text, start, end }) => ({ start: seconds(start), end: seconds(end), text })),
      until: offset / SAMPLE_RATE,
      ...(heard && { language: heard }),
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
