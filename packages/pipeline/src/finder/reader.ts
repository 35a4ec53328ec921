import type { FrameEncoder, TextEncoder, TimeBase, Vectors } from '@vtg/core';
import { VtgError } from '@vtg/metrics';
import { isTower, type Tower } from '../encoders/tower.js';
import type { Media } from '../video/contracts.js';
import type { FinderOptions, Input, Memo, Platform, Source, Transcript, VideoPart } from './contracts.js';
import { advising } from './encoders.js';
import { CHANGE_VERSION } from './frame-change.js';
import { frameVectors } from './frame-vectors.js';
import type { StoredIndex, Track } from './index-file.js';
import { framesWithin } from './part.js';
import { type Job, keyOf, remembered } from './remembered.js';
import { checkTranscript, isFile, type SourceOptions, withInput } from './source.js';
import type { Listening } from './speech/listening.js';
import { planTokens, stepTokens } from './step-tokens.js';
import { timeBaseOf, type Watch } from './tracks.js';
import { readSpeech, readSubtitles, readWritten } from './words.js';

/** In seconds, unless an encoder of frames has its own. Subtitles' times are no finer. */
export const DEFAULT_STEP = 2;

const OFFER_WORDS = 'The video has subtitles, and --no-frames (the option frames: false) searches those alone.';

/** The encoders of a video's frames and of its words, each opened when it is first needed. What has none is not read. */
export interface Reading {
  frames?(): Promise<FrameEncoder | Tower>;
  words?(): Promise<TextEncoder>;
  /** Takes the place of `words` for subtitles in a language that it cannot read. */
  foreignWords?(): Promise<TextEncoder>;
  /** Gives the words of a file that has sound and no subtitles. */
  readonly speech?: Listening;
  readonly step?: number;
  /** Whether a trained model needs these very encoders. */
  readonly isTrained?: boolean;
}

/** An index that has just been made, with the memo of its file. */
export interface ReadIndex extends StoredIndex {
  readonly memo?: Memo;
}

interface Options extends SourceOptions, Pick<FinderOptions, 'skipSimilar'> {
  /** All that is to be read, if that is not the whole source. */
  readonly part?: VideoPart;
}

async function frameTrack(
  input: Input,
  media: Media,
  encoder: FrameEncoder | Tower,
  time: TimeBase,
  options: Options,
): Promise<Track> {
  const { skipSimilar = true } = options;
  const view = isTower(encoder) ? [planTokens(media, encoder, time).layout] : [encoder.size, encoder.fit];
  const job: Job = {
    reads: 'frames',
    encoder,
    time,
    input: [...view, skipSimilar && CHANGE_VERSION],
  };
  const journal = await input.journal?.(keyOf(job));
  const make = (watch: Watch): Promise<Vectors> =>
    isTower(encoder)
      ? stepTokens(media, encoder, time, { ...watch, skipSimilar, journal })
      : frameVectors(media, encoder, time, { ...watch, skipSimilar, journal });
  const track = await remembered(input.memo, job, options, make);
  await journal?.remove();
  return track;
}

function nothingToSearch({ frames, words }: Reading, media?: Media): VtgError {
  const lacks = [frames && 'no video stream', words && 'no subtitles with words'].filter(Boolean).join(' and ');
  const speech =
    words && media?.hasSound ? ' To search its speech, put a transcript beside it. `vtg transcribe` writes one.' : '';
  return new VtgError('BAD_INPUT', `there is nothing to search: it has ${lacks}.${speech}`);
}

/** Seconds from one vector to the next. */
const stepOf = (reading: Reading, framesBy?: FrameEncoder | Tower): number =>
  reading.step ?? (framesBy && !isTower(framesBy) ? framesBy.step : undefined) ?? DEFAULT_STEP;

async function readFramesPart(
  media: Media,
  reading: Reading,
  run: { from: number; to: number },
  options: Options,
): Promise<ReadIndex> {
  const encoder = media.hasFrames ? await reading.frames?.() : undefined;
  if (encoder && isTower(encoder))
    throw new VtgError('UNSUPPORTED', 'the model reads visual tokens, which are not made in parts.');
  const whole = timeBaseOf(media.duration, stepOf(reading, encoder));
  const within = framesWithin(media, whole, run);
  const tracks =
    encoder && within.time.steps > 0 ? [await frameTrack({}, within.media, encoder, within.time, options)] : [];
  return { duration: whole.duration, step: whole.step, tracks, cues: [], notes: [] };
}

async function readInput(
  input: Input,
  given: Partial<Transcript>,
  reading: Reading,
  options: Options,
): Promise<ReadIndex> {
  const { media } = input;
  const { part } = options;
  if (media && part?.reads === 'frames') return readFramesPart(media, reading, part, options);
  const written = await readWritten(input, given, reading, options);
  const { duration } = written;
  const hasFrames = Boolean(media?.hasFrames && reading.frames);
  const listening = reading.words && written.lacksSpeech && media?.hasSound && reading.speech;
  if (!hasFrames && !listening && written.cues.length === 0) throw nothingToSearch(reading, media);

  const offerWords = written.cues.length > 0 ? advising(OFFER_WORDS) : undefined;
  const framesBy = hasFrames ? await reading.frames?.().catch(offerWords) : undefined;
  const time = timeBaseOf(duration, stepOf(reading, framesBy));
  if (part?.reads === 'frames') return { duration, step: time.step, tracks: [], cues: [], notes: [] };

  // The words come first, so that a refusal of their language comes before any frame is encoded.
  const memo = part ? undefined : input.memo;
  const work = { input: { ...input, memo }, written, reading, time, options };
  // A part is stored for good, so it is better tried again than left with no speech.
  const { cues, track, notes } = listening
    ? await readSpeech(work, media, listening, { hasFrames, needsModels: part !== undefined })
    : await readSubtitles(work);
  const frames =
    media && framesBy && !part ? await frameTrack(input, media, framesBy, time, options).catch(offerWords) : undefined;
  const tracks = [frames, track].filter((one) => one !== undefined);
  return { duration, step: time.step, tracks, cues, notes, memo };
}

/** Turns a source into vectors over time. */
export function readSource(source: Source, reading: Reading, given: Options, platform: Platform): Promise<ReadIndex> {
  return withInput(source, given, platform, (input, options) => {
    const transcript: Partial<Transcript> = {
      ...(!isFile(source) && checkTranscript(source)),
      ...(options.cues && { cues: checkTranscript({ cues: options.cues }).cues }),
    };
    return readInput(input, transcript, reading, options);
  });
}
