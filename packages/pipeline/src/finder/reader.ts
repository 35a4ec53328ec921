import type { FrameEncoder, TextEncoder, TimeBase, Vectors } from '@vtg/core';
import { VtgError } from '@vtg/metrics';
import { MULTILINGUAL_TEXT } from '../encoders/defaults.js';
import { isTower, type Tower } from '../encoders/tower.js';
import { languageName } from '../subtitles/language.js';
import { regroupCues } from '../subtitles/regroup.js';
import type { Media } from '../video/contracts.js';
import type { FinderOptions, Input, Journal, Memo, Platform, Source, Transcript, VideoPart } from './contracts.js';
import { advising } from './encoders.js';
import { CHANGE_VERSION } from './frame-change.js';
import { frameVectors } from './frame-vectors.js';
import { decodeIndex, encodeIndex, type StoredIndex, type Track, toTrack } from './index-file.js';
import { unreadCues } from './language.js';
import { framesWithin } from './part.js';
import { checkTranscript, isFile, type SourceOptions, withInput } from './source.js';
import { hear, type Listening } from './speech/listening.js';
import { planTokens, stepTokens } from './step-tokens.js';
import { timeBaseOf, type Watch, wordVectors } from './tracks.js';

/** In seconds, unless an encoder of frames has its own. Subtitles' times are no finer. */
export const DEFAULT_STEP = 2;

const NO_TRANSCRIPT = 'Speech was not searched, as there are no subtitles and it was not transcribed.';
const UNREAD_TRACK = 'Speech was not searched, as no words could be read from the subtitles inside the video.';
const OFFER_WORDS = 'The video has subtitles, and --no-frames (the option frames: false) searches those alone.';
const FRAMES_ONLY = 'Speech was not searched, as the model reads only frames.';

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

/** A track that is to be made. `input` is all else that decides its vectors. */
interface Job {
  readonly reads: Track['reads'];
  readonly encoder: TextEncoder | Tower;
  readonly time: TimeBase;
  readonly input: unknown;
}

/** An encoder's ID is the same for each type of weights, and its vectors are not quite. */
const keyOf = ({ reads, encoder, time, input }: Job): unknown[] => [reads, encoder.id, encoder.dtype, time, input];

/** Makes vectors, unless the memo has them whole. The warnings of their making are kept with them, and given again. */
async function remembered(
  memo: Memo | undefined,
  job: Job,
  watch: Watch,
  make: (watch: Watch) => Promise<Vectors>,
): Promise<Track> {
  const { reads, encoder, time } = job;
  const key = keyOf(job);
  const known = await memo
    ?.get(key)
    .then((bytes) => bytes && decodeIndex(bytes))
    .catch(() => undefined);
  watch.signal?.throwIfAborted();
  const notes = [...(known?.notes ?? [])];
  const vectors = known?.tracks[0] ?? (await make({ ...watch, onWarning: (message) => notes.push(message) }));
  const track = toTrack(reads, encoder, vectors);
  if (!known) await memo?.set(key, encodeIndex({ ...time, tracks: [track], cues: [], notes }));
  for (const note of notes) watch.onWarning?.(note);
  return track;
}

/** The frames' track, and its journal, which is of use until the whole index is made. */
async function frameTrack(
  input: Input,
  media: Media,
  encoder: FrameEncoder | Tower,
  time: TimeBase,
  options: Options,
): Promise<{ track: Track; journal?: Journal }> {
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
  return { track: await remembered(input.memo, job, options, make), journal };
}

export function wordTrack(
  { cues, memo }: Pick<ReadIndex, 'cues' | 'memo'>,
  encoder: TextEncoder,
  time: TimeBase,
  watch: Watch = {},
): Promise<Track> {
  const make = (own: Watch): Promise<Vectors> => wordVectors(cues, encoder, time, own);
  return remembered(memo, { reads: 'words', encoder, time, input: cues }, watch, make);
}

/**
 * The words' track, if they are read. It is given as a call, so that a refusal comes before any frame is encoded.
 *
 * @param language - The one that the subtitles, the transcriber or the user state.
 * @param origin - What the words are called in a message.
 */
async function planWords(
  reading: Reading,
  words: Pick<ReadIndex, 'cues' | 'memo'>,
  language: string | undefined,
  origin: 'subtitles' | 'spoken words',
): Promise<((time: TimeBase, watch: Watch) => Promise<Track>) | undefined> {
  if (!reading.words || words.cues.length === 0) return undefined;
  const usual = await reading.words();
  const foreign = await unreadCues(words.cues, usual, language);
  if (foreign === undefined) return (time, watch) => wordTrack(words, usual, time, watch);
  const seems = `${origin} seem to be in ${languageName(foreign)}`;
  if (!reading.foreignWords) {
    const remedy = reading.isTrained
      ? 'the model reads only English. Search without --model, or add'
      : `the text encoder reads only English. Use --text ${MULTILINGUAL_TEXT}, or`;
    throw new VtgError('UNSUPPORTED', `its ${seems}, and ${remedy} --language en if they are English.`);
  }
  const explain = advising(`It is needed as the ${seems}. If they are English, add --language en.`);
  const standIn = await reading.foreignWords().catch(explain);
  return (time, watch) => wordTrack(words, standIn, time, watch).catch(explain);
}

function nothingToSearch({ frames, words }: Reading, media?: Media): VtgError {
  const lacks = [frames && 'no video stream', words && 'no subtitles with words'].filter(Boolean).join(' and ');
  const speech =
    words && media?.hasSound ? ' To search its speech, put a transcript beside it. `vtg transcribe` writes one.' : '';
  return new VtgError('BAD_INPUT', `there is nothing to search: it has ${lacks}.${speech}`);
}

/** Why a video's speech is not searched, if it has any. */
function speechNotes({ words }: Reading, { hasSound, subtitles }: Media): string[] {
  if (words && subtitles.length > 0) return [UNREAD_TRACK];
  return hasSound ? [words ? NO_TRANSCRIPT : FRAMES_ONLY] : [];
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
    encoder && within.time.steps > 0 ? [(await frameTrack({}, within.media, encoder, within.time, options)).track] : [];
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
  const memo = part ? undefined : input.memo;
  const own = reading.words && !given.cues ? await input.words?.(options) : undefined;
  const all = reading.words ? regroupCues(given.cues ?? checkTranscript({ cues: own?.cues ?? [] }).cues) : [];
  const duration = media?.duration ?? given.duration ?? all.reduce((last, { end }) => Math.max(last, end), 0);
  const written = all.filter(({ start }) => start < duration);
  if (written.length < all.length)
    options.onWarning(`Cues left out, as they start after the end at ${duration} s: ${all.length - written.length}.`);
  const hasFrames = media?.hasFrames && reading.frames;
  // Forced subtitles have only the few lines that are in a foreign language.
  const lacksWords = !given.cues && (written.length === 0 || own?.forced);
  const listening = reading.words && lacksWords && media?.hasSound && reading.speech;
  if (!hasFrames && !listening && written.length === 0) throw nothingToSearch(reading, media);

  const offerWords = written.length > 0 ? advising(OFFER_WORDS) : undefined;
  const framesBy = hasFrames ? await reading.frames?.().catch(offerWords) : undefined;
  const time = timeBaseOf(duration, stepOf(reading, framesBy));
  if (part?.reads === 'frames') return { duration, step: time.step, tracks: [], cues: [], notes: [] };
  const need = !hasFrames && written.length === 0 ? 'alone' : part ? 'for a part' : 'beside others';
  const heard = listening ? await hear(media, input.transcript, listening, need, options) : undefined;
  const cues = [...written, ...regroupCues(heard?.cues ?? [])].sort((a, b) => a.start - b.start);
  const language = options.language ?? heard?.language ?? own?.language;
  const readWords = await planWords(
    reading,
    { cues, memo },
    language,
    heard?.cues.length ? 'spoken words' : 'subtitles',
  );
  const frames =
    media && framesBy && !part ? await frameTrack(input, media, framesBy, time, options).catch(offerWords) : undefined;
  const tracks = frames ? [frames.track] : [];
  if (readWords) tracks.push(await readWords(time, options));
  await frames?.journal?.remove();
  const notes = heard?.notes ?? (media && !readWords && !given.cues ? speechNotes(reading, media) : []);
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
