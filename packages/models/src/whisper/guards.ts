// Whisper invents text where nobody speaks, and loops. These are the guards of Radford et al. (2022), section 4.5.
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

/** What the network can say of one window. */
export interface WindowDecoder {
  detect(): Promise<{ noSpeechProbability: number; language: string; languageProbability: number }>;
  decode(language: string, temperature: number): Promise<Draft>;
  /** The draft's text in pieces, each with its time. */
  align(draft: Draft): Promise<TimedText[]>;
}

/** How a window is to be read. */
export interface Reading {
  /** Left out, it is detected. */
  readonly language?: string;
  /** Whether the caller can try a shorter window, which is the best remedy for a loop. */
  readonly canShorten: boolean;
}

/** The speech in a window. */
export interface Speech {
  readonly pieces: readonly TimedText[];
  readonly language: string;
  /** Whether the language is certain enough to hold for the rest of the recording. */
  readonly settlesLanguage: boolean;
}

/** Text that deflates by more than this is a loop. */
const MOST_COMPRESSION = 2.4;

/** The model is unsure of a text whose mean log probability is below this. */
const LEAST_LOG_PROBABILITY = -1;

/** Above this no-speech probability, a text that the model is unsure of is not speech. */
const DOUBTFUL_SPEECH = 0.6;

const FALLBACK_TEMPERATURES = [0.2, 0.4, 0.6, 0.8, 1];

/** A language is settled by a window with this probability and this many tokens. One word fits many languages. */
const [SURE_LANGUAGE, LEAST_TOKENS] = [0.7, 8];

/** Whether a text repeats itself as a loop does. Each character counts as one byte, so that all scripts are judged alike. */
export async function isRepetitive(text: string): Promise<boolean> {
  const bytes = Uint8Array.from(text, (character) => character.codePointAt(0) as number);
  const deflated = await new Response(new Blob([bytes]).stream().pipeThrough(new CompressionStream('deflate'))).blob();
  return bytes.length / deflated.size > MOST_COMPRESSION;
}

/** Decodes a window under the guards. */
export async function recognise(window: WindowDecoder, reading: Reading): Promise<Speech | 'no speech' | 'shorten'> {
  const { noSpeechProbability, languageProbability, ...detected } = await window.detect();
  const language = reading.language ?? detected.language;
  let best: Draft | undefined;
  for (const temperature of [0, ...FALLBACK_TEMPERATURES]) {
    const draft = await window.decode(language, temperature);
    const loops = await isRepetitive(draft.text);
    const isSure = !loops && draft.meanLogProbability >= LEAST_LOG_PROBABILITY;
    if (!hasWords(draft.text) || (!isSure && noSpeechProbability > DOUBTFUL_SPEECH)) return 'no speech';
    if ((loops || !draft.isFinished) && reading.canShorten) return 'shorten';
    if (!loops && draft.meanLogProbability > (best?.meanLogProbability ?? -Infinity)) best = draft;
    if (isSure) break;
  }
  if (!best) return 'no speech';
  const settlesLanguage = languageProbability >= SURE_LANGUAGE && best.tokens.length >= LEAST_TOKENS;
  return { pieces: await window.align(best), language, settlesLanguage };
}
