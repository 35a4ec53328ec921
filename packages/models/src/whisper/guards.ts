// Whisper invents text where nobody speaks, and loops. These are the guards of Radford et al. (2022), section 4.5.
// They let music and noise through, whose no-speech probability is often low, so two more signs count: that the model
// would rather describe the sound than quote it, and that it hears no language in particular.
import { hasWords, type TimedText } from './segments.js';

/** One try at a window's text. */
export interface Draft {
  readonly language: string;
  readonly tokens: readonly number[];
  readonly text: string;
  readonly meanLogProbability: number;
  /** Whether the model ended it, before the limit of tokens. */
  readonly isFinished: boolean;
}

/** What the network makes of a window before it writes any text. */
export interface Signs {
  readonly noSpeechProbability: number;
  /** How likely it is to write nothing, or a description such as "[Music]". It is asked in English, where it does so. */
  readonly wordlessProbability: number;
  /** The probability of each language. A model for English alone gives none. */
  readonly languages: ReadonlyMap<string, number>;
}

/** What the network can say of one window. */
export interface WindowDecoder {
  detect(): Promise<Signs>;
  decode(language: string, temperature: number): Promise<Draft>;
  /** The draft's text in pieces, each with its time. */
  align(draft: Draft): Promise<TimedText[]>;
}

/** How a window is to be read. */
export interface Reading {
  /** Left out, it is detected. */
  readonly language?: string;
  /** That of the speech so far. It holds unless another is certain. */
  readonly lastLanguage?: string;
  /** Whether the caller can try a shorter window, which is the best remedy for a loop. */
  readonly canShorten: boolean;
}

/** The speech in a window. */
export interface Speech {
  readonly pieces: readonly TimedText[];
  readonly language: string;
  /** The language that is heard, whichever was written, if it is sure enough to hold for the speech that follows. */
  readonly sureLanguage?: string;
}

/** Text that deflates by more than this is a loop. */
const MOST_COMPRESSION = 2.4;

/** The model is unsure of a text whose mean log probability is below this. */
const LEAST_LOG_PROBABILITY = -1;

/** Above this no-speech probability, a text that the model is unsure of is not speech. */
const NO_SPEECH = 0.6;

/** A wordless probability below this shows that someone speaks. */
const WORDLESS = 0.1;

/** So does a language with this probability. */
const SURE_LANGUAGE = 0.8;

/** A language needs this probability to take the place of another. */
const CERTAIN_LANGUAGE = 0.95;

/** Without either sign, the text's language must have this probability, and the text must be fluent. */
const POSSIBLE_LANGUAGE = 0.1;

/** A phrase is fluent at this mean log probability, and a passage at the usual one. Both are counted in tokens. */
const [FLUENT_LOG_PROBABILITY, PHRASE, PASSAGE] = [-0.7, 8, 40];

const FALLBACK_TEMPERATURES = [0.2, 0.4, 0.6, 0.8, 1];

/** Whether a text repeats itself as a loop does. Each character counts as one byte, so that all scripts are judged alike. */
export async function isRepetitive(text: string): Promise<boolean> {
  const bytes = Uint8Array.from(text, (character) => character.codePointAt(0) as number);
  const deflated = await new Response(new Blob([bytes]).stream().pipeThrough(new CompressionStream('deflate'))).blob();
  return bytes.length / deflated.size > MOST_COMPRESSION;
}

const isFluent = ({ tokens: { length }, meanLogProbability }: Draft): boolean =>
  length >= PHRASE && meanLogProbability >= (length >= PASSAGE ? LEAST_LOG_PROBABILITY : FLUENT_LOG_PROBABILITY);

/** Decodes a window under the guards. */
export async function recognise(window: WindowDecoder, reading: Reading): Promise<Speech | 'no speech' | 'shorten'> {
  const { noSpeechProbability, wordlessProbability, languages } = await window.detect();
  const [likeliest, languageProbability] = [...languages].sort((a, b) => b[1] - a[1])[0] ?? ['en', 0];
  const expected = reading.lastLanguage ?? reading.language;
  const heard = languageProbability >= CERTAIN_LANGUAGE ? likeliest : (expected ?? likeliest);
  const language = reading.language ?? heard;
  const hearsLanguage = languageProbability >= SURE_LANGUAGE;
  const hearsSpeech = hearsLanguage || (wordlessProbability < WORDLESS && noSpeechProbability <= NO_SPEECH);
  // Told to write in a language that it does not hear, the model invents fluent text, such as a subtitler's credit.
  if (!hearsSpeech && (languages.get(language) ?? 1) < POSSIBLE_LANGUAGE) return 'no speech';

  let best: Draft | undefined;
  for (const temperature of [0, ...FALLBACK_TEMPERATURES]) {
    const draft = await window.decode(language, temperature);
    const loops = await isRepetitive(draft.text);
    const isSure = draft.meanLogProbability >= LEAST_LOG_PROBABILITY;
    if (!hearsSpeech && (loops || !isFluent(draft))) return 'no speech';
    if (!isSure && noSpeechProbability > NO_SPEECH) return 'no speech';
    if ((loops || !draft.isFinished) && reading.canShorten) return 'shorten';
    if (loops) continue;
    if (!best || draft.meanLogProbability > best.meanLogProbability) best = draft;
    if (isSure) break;
  }
  // An unsure text is better than none only if it is in a language.
  if (!best || !hasWords(best.text) || (!hearsLanguage && best.meanLogProbability < LEAST_LOG_PROBABILITY))
    return 'no speech';
  // One word fits many languages.
  const settles = hearsLanguage && heard === likeliest && best.tokens.length >= PHRASE;
  return { pieces: await window.align(best), language, sureLanguage: settles ? heard : undefined };
}
