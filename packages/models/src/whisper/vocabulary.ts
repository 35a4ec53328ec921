import { validate } from '@vtg/core/internal';
import { VtgError } from '@vtg/metrics';
import { z } from 'zod';
import type { WhisperConfig } from './config.js';

/** A Whisper model's special tokens, and what its `generation_config.json` says of decoding. */
export interface Vocabulary {
  /** Ends the text. Every token of text is below it. */
  readonly end: number;
  readonly start: number;
  readonly transcribe: number;
  readonly noTimestamps: number;
  /** Its probability after `start` is that of a window with no speech. */
  readonly noSpeech: number;
  /** Each language's token, by its code. A model for English alone has none. */
  readonly languages: ReadonlyMap<string, number>;
  /** The tokens that are never written, and those that are not written first. */
  readonly suppressed: readonly number[];
  readonly suppressedFirst: readonly number[];
  /** The heads whose attention follows the speech in time, each as `[layer, head]`. */
  readonly alignmentHeads: readonly (readonly [number, number])[];
}

const index = z.int().min(0);
const tokenizerSchema = z.object({ added_tokens: z.array(z.object({ id: index, content: z.string() })) });
const generationSchema = z.object({
  is_multilingual: z.boolean().nullish(),
  suppress_tokens: z.array(index).nullish(),
  begin_suppress_tokens: z.array(index).nullish(),
  alignment_heads: z.array(z.tuple([index, index])).nullish(),
});

/** The BCP 47 codes in place of Whisper's older ones. It knows Norwegian Bokmål as Norwegian. */
const STANDARD_CODES = new Map([
  ['jw', 'jv'],
  ['tl', 'fil'],
  ['nb', 'no'],
]);
const standardCode = (code: string): string => STANDARD_CODES.get(code) ?? code;

/** The models for English alone have one token fewer than this. */
const LEAST_MULTILINGUAL_TOKENS = 51_865;

/** As OpenAI does, a model that names no heads aligns by all those in the later half of its decoder. */
function alignmentHeadsOf(config: WhisperConfig, named: readonly [number, number][]): [number, number][] {
  const { decoder_layers: layers, decoder_attention_heads: heads } = config;
  // A distilled model may still name its teacher's.
  if (named.length > 0 && named.every(([layer, head]) => layer < layers && head < heads)) return [...named];
  const first = Math.floor(layers / 2);
  return Array.from({ length: (layers - first) * heads }, (_, at) => [first + Math.floor(at / heads), at % heads]);
}

/**
 * @param tokenizer - The model's `tokenizer.json`.
 * @param generation - Its `generation_config.json`, or else its `config.json`, where older models have those settings.
 */
export function parseVocabulary(config: WhisperConfig, tokenizer: unknown, generation: unknown): Vocabulary {
  const { added_tokens } = validate('tokenizer.json is damaged', tokenizerSchema, tokenizer, 'MODEL_UNAVAILABLE');
  const settings = validate('generation_config.json is damaged', generationSchema, generation, 'MODEL_UNAVAILABLE');
  const known = added_tokens.filter(({ id }) => id < config.vocab_size);
  function tokenOf(...names: string[]): number {
    const found = known.find(({ content }) => names.some((name) => content === `<|${name}|>`));
    if (!found) throw new VtgError('MODEL_UNAVAILABLE', `its tokenizer has no <|${names[0]}|>, which Whisper needs.`);
    return found.id;
  }
  const isMultilingual = settings.is_multilingual ?? config.vocab_size >= LEAST_MULTILINGUAL_TOKENS;
  const languages = known.filter(({ content }) => isMultilingual && /^<\|[a-z]{2,3}\|>$/.test(content));
  return {
    end: tokenOf('endoftext'),
    start: tokenOf('startoftranscript'),
    transcribe: tokenOf('transcribe'),
    noTimestamps: tokenOf('notimestamps'),
    noSpeech: tokenOf('nospeech', 'nocaptions'),
    languages: new Map(languages.map(({ id, content }) => [standardCode(content.slice(2, -2)), id])),
    suppressed: settings.suppress_tokens ?? [],
    suppressedFirst: settings.begin_suppress_tokens ?? [],
    alignmentHeads: alignmentHeadsOf(config, settings.alignment_heads ?? []),
  };
}

/** The tokens before a window's text. No earlier text is among them, so that a mistake cannot repeat itself. */
export function promptOf({ start, languages, transcribe, noTimestamps }: Vocabulary, language: string): number[] {
  const token = languages.get(language);
  return token === undefined ? [start, noTimestamps] : [start, token, transcribe, noTimestamps];
}

/** The code for a language tag such as `pt` or `pt-BR`. It refuses a language that the model does not know. */
export function languageCode({ languages }: Vocabulary, tag: string): string {
  const codes = languages.size > 0 ? [...languages.keys()] : ['en'];
  const [given] = String(tag).toLowerCase().split(/[-_]/);
  const code = standardCode(given);
  if (codes.includes(code)) return code;
  const remedy =
    languages.size > 0
      ? `Its codes are ${codes.sort().join(', ')}.`
      : 'It knows only English, so choose a model whose name does not end in .en.';
  throw new VtgError('UNSUPPORTED', `the speech model does not know the language ${JSON.stringify(tag)}. ${remedy}`);
}
