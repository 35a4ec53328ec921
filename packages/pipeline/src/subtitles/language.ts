import { VtgError } from '@vtg/metrics';
import { LRUCache } from 'lru-cache';

/** Undetermined, several, none and uncoded. */
const NO_LANGUAGE = /^(und|mul|zxx|mis)$/;
/** Other names and codes of a language that subtitles use for it. */
const SAME_LANGUAGE: Record<string, string> = { nb: 'no', nn: 'no' };
const USUAL_NAMES = {
  bengali: 'bn',
  brazilian: 'pt-BR',
  cantonese: 'yue',
  farsi: 'fa',
  filipino: 'fil',
  mandarin: 'zh',
};
const LETTERS = [...'abcdefghijklmnopqrstuvwxyz'];

let displayNames: Intl.DisplayNames | undefined;
let tagsByName: Map<string, string> | undefined;

function nameOf(tag: string): string | undefined {
  displayNames ??= new Intl.DisplayNames('en', { type: 'language', fallback: 'none' });
  return displayNames.of(tag);
}

function tagOfName(name: string): string | undefined {
  tagsByName ??= new Map([
    ...LETTERS.flatMap((first) => LETTERS.map((second) => Intl.getCanonicalLocales(first + second)[0]))
      .concat('pt-BR', 'zh-Hans', 'zh-Hant')
      .flatMap((tag) => (nameOf(tag) ? [[`${nameOf(tag)}`.toLowerCase(), tag] as const] : [])),
    ...Object.entries(USUAL_NAMES),
    ['tagalog', 'fil'],
  ]);
  return tagsByName.get(name);
}

function readTag(text: string): string | undefined {
  const written = text.trim().toLowerCase();
  // What follows the script and the region, as in YouTube's en-orig, says nothing of the language.
  const parts = /^([a-z]{2,3})(?:[-_](hans|hant|latn|cyrl|arab))?(?:[-_]([a-z]{2}|\d{3}))?(?:[-_][\w-]+)?$/.exec(
    written,
  );
  if (!parts) return written.length > 3 ? tagOfName(written) : undefined;
  if (NO_LANGUAGE.test(parts[1]) || !nameOf(parts[1])) return undefined;
  return Intl.getCanonicalLocales(parts.slice(1).filter(Boolean).join('-'))[0];
}

/** `Intl` is slow, and a folder has the same few labels many times. */
const known = new LRUCache<string, { tag?: string }>({ max: 1000, memoMethod: (text) => ({ tag: readTag(text) }) });

/** The BCP 47 tag of a code (`de`, `deu`, `ger`, `pt_br`) or of an English name, if that is a language. */
export const languageTag = (text: string): string | undefined => known.memo(text).tag;

/** The tag of a language that a user asks for. */
export function parseLanguage(text: string): string {
  const tag = typeof text === 'string' ? languageTag(text) : undefined;
  if (tag) return tag;
  throw new VtgError(
    'INVALID_ARGUMENT',
    `${JSON.stringify(text)} is not a known language. Give a code such as de, ger or pt-BR, or a name such as German.`,
  );
}

/** The name in English: "German" for `de`. */
export const languageName = (tag: string): string => nameOf(tag) ?? nameOf(tag.split('-')[0]) ?? tag;

/** Whether two tags are of one language, whatever their scripts and regions. */
export function isSameLanguage(a: string, b: string): boolean {
  const [first, second] = [a, b].map((tag) => tag.split('-')[0]).map((code) => SAME_LANGUAGE[code] ?? code);
  return first === second;
}

export const isEnglish = (tag: string): boolean => isSameLanguage(tag, 'en');
