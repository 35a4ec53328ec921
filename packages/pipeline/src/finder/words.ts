// A source's words, from its subtitles or its speech, and their track.
import type { TextEncoder, TimeBase, Vectors } from '@vtg/core';
import { VtgError } from '@vtg/metrics';
import { MULTILINGUAL_TEXT } from '../encoders/defaults.js';
import { isEnglish, languageName } from '../subtitles/language.js';
import { regroupCues } from '../subtitles/regroup.js';
import type { Cue, Media } from '../video/contracts.js';
import type { Input, Transcript } from './contracts.js';
import { advising } from './encoders.js';
import type { Track } from './index-file.js';
import { unreadCues } from './language.js';
import type { ReadIndex, Reading } from './reader.js';
import { remembered } from './remembered.js';
import { checkTranscript, type SourceOptions } from './source.js';
import { type Listening, noteFor } from './speech/listening.js';
import { withPairs } from './speech/pairs.js';
import { transcribe } from './speech/transcribe.js';
import { type Watch, wordVectors } from './tracks.js';

const NO_TRANSCRIPT = 'Speech was not searched, as there are no subtitles and it was not transcribed.';
const UNREAD_TRACK = 'Speech was not searched, as no words could be read from the subtitles inside the video.';
const FRAMES_ONLY = 'Speech was not searched, as the model reads only frames.';
const OFFER_NO_SPEECH = 'It is needed for speech, and --no-speech (the option speech: false) searches without that.';

/** The words that a source has in writing. */
export interface Written {
  readonly cues: readonly Cue[];
  /** Of the source, in seconds. */
  readonly duration: number;
  readonly language?: string;
  /** Whether its speech is still to be read. */
  readonly lacksSpeech: boolean;
}

/** The words that are searched. */
export interface ReadWords {
  readonly cues: readonly Cue[];
  readonly track?: Track;
  readonly notes: readonly string[];
}

export async function readWritten(
  { media, words }: Input,
  given: Partial<Transcript>,
  reading: Reading,
  options: SourceOptions,
): Promise<Written> {
  const own = reading.words && !given.cues ? await words?.(options) : undefined;
  const all = reading.words ? regroupCues(given.cues ?? checkTranscript({ cues: own?.cues ?? [] }).cues) : [];
  const duration = media?.duration ?? given.duration ?? all.reduce((last, { end }) => Math.max(last, end), 0);
  const cues = all.filter(({ start }) => start < duration);
  if (cues.length < all.length)
    options.onWarning(`Cues left out, as they start after the end at ${duration} s: ${all.length - cues.length}.`);
  // Forced subtitles have only the few lines that are in a foreign language.
  const lacksSpeech = !given.cues && (cues.length === 0 || own?.forced === true);
  return { cues, duration, language: options.language ?? own?.language, lacksSpeech };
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
 * Encodes words with the sentence model that reads their language.
 *
 * @param words.language - The one that the subtitles, the transcriber or the user state.
 * @param origin - What the words are called in a message.
 */
async function encodeWords(
  reading: Reading,
  words: Pick<ReadIndex, 'cues' | 'memo'> & { language?: string },
  origin: 'subtitles' | 'spoken words',
  time: TimeBase,
  watch: Watch,
): Promise<Track | undefined> {
  if (!reading.words || words.cues.length === 0) return undefined;
  const usual = await reading.words();
  const foreign = await unreadCues(words.cues, usual, words.language);
  if (foreign === undefined) return wordTrack(words, usual, time, watch);
  const seems = `${origin} seem to be in ${languageName(foreign)}`;
  if (!reading.foreignWords) {
    const remedy = reading.isTrained
      ? 'the model reads only English. Search without --model, or add'
      : `the text encoder reads only English. Use --text ${MULTILINGUAL_TEXT}, or`;
    throw new VtgError('UNSUPPORTED', `its ${seems}, and ${remedy} --language en if they are English.`);
  }
  const explain = advising(`It is needed as the ${seems}. If they are English, add --language en.`);
  const standIn = await reading.foreignWords().catch(explain);
  return wordTrack(words, standIn, time, watch).catch(explain);
}

/** Why a video's speech is not searched, if it has any. */
function speechNotes({ words }: Reading, { hasSound, subtitles }: Media): string[] {
  if (words && subtitles.length > 0) return [UNREAD_TRACK];
  return hasSound ? [words ? NO_TRANSCRIPT : FRAMES_ONLY] : [];
}

/** What reading a source's words needs. */
export interface WordWork {
  readonly input: Input;
  readonly written: Written;
  readonly reading: Reading;
  readonly time: TimeBase;
  readonly options: SourceOptions;
}

/** The written words alone. */
export async function readSubtitles({ input, written, reading, time, options }: WordWork): Promise<ReadWords> {
  const track = await encodeWords(reading, { ...written, memo: input.memo }, 'subtitles', time, options);
  const notes = input.media && written.lacksSpeech && !track ? speechNotes(reading, input.media) : [];
  return { cues: written.cues, track, notes };
}

async function readHeard(work: WordWork, media: Media, { open }: Listening): Promise<ReadWords> {
  const { input, written, reading, time, options } = work;
  const speech = await transcribe(media, input.transcript, open, options);
  if (speech.cues.length === 0) return { ...(await readSubtitles(work)), notes: speech.notes };
  const heard = regroupCues(speech.cues);
  // A recording that is mostly English may have passages that are not, which its text then shows.
  const language = options.language ?? (speech.language && !isEnglish(speech.language) ? speech.language : undefined);
  const passages = { cues: [...written.cues, ...withPairs(heard)], memo: input.memo, language };
  const track = await encodeWords(reading, passages, 'spoken words', time, options);
  return { cues: [...written.cues, ...heard].sort((a, b) => a.start - b.start), track, notes: speech.notes };
}

/**
 * The speech, with any written words. If there is something else to search, most failures are a warning and a note.
 *
 * @param needsModels - Whether a model that cannot be had is an error even then.
 */
export async function readSpeech(
  work: WordWork,
  media: Media,
  listening: Listening,
  { hasFrames, needsModels }: { hasFrames: boolean; needsModels: boolean },
): Promise<ReadWords> {
  if (!hasFrames && work.written.cues.length === 0) {
    const words = await readHeard(work, media, listening);
    if (words.track) return words;
    const lacks = media.hasFrames ? 'its frames are left out' : 'it has no video stream';
    const notes = words.notes.length > 0 ? words.notes.join(' ') : 'Its sound is silent.';
    throw new VtgError('BAD_INPUT', `there is nothing to search: ${lacks}. ${notes}`);
  }
  return readHeard(work, media, listening).catch(async (cause: Error) => {
    work.options.signal?.throwIfAborted();
    const note = noteFor(cause, !needsModels && !listening.isChosen);
    if (note === undefined) return advising(OFFER_NO_SPEECH)(cause);
    work.options.onWarning(`its speech is not searched: ${cause.message}`);
    return { ...(await readSubtitles(work)), notes: [note] };
  });
}
