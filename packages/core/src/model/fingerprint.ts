import { VtgError } from '@vtg/metrics';
import type { TextEncoder } from '../encoder-contracts.js';
import type { ModelCard } from './checkpoint.js';
import { PROBE_WORDS } from './probe-words.js';

/**
 * Numbers that tell apart word vectors with one ID and width. A key is `#7` for a place in {@link PROBE_WORDS}, or `*7`
 * for one in the encoder's summary. In a checkpoint of version 1 it is one of the commonest training words.
 */
type Fingerprint = Readonly<Record<string, number>>;

/** Two words with the same vectors are no accident, and even a file that is cut down to one task has so many. */
const ENOUGH_PROBES = 2;

/** No token looks like this. */
const isNumbered = (key: string): boolean => /^[#*]\d+$/.test(key);

const wordOf = (key: string): string => (isNumbered(key) ? PROBE_WORDS[Number(key.slice(1))] : key);

/** A fingerprint without the training words that version 1 has in it. Those that are probe words stay, by number. */
export function withoutWords(fingerprint: Fingerprint): Fingerprint {
  const numbered = Object.entries(fingerprint).filter(([key]) => isNumbered(key));
  const probes = PROBE_WORDS.flatMap((word, at) =>
    Object.hasOwn(fingerprint, word) ? [[`#${at}`, fingerprint[word]] as const] : [],
  );
  return Object.fromEntries([...numbered, ...probes]);
}

async function summaryOf(text: TextEncoder): Promise<Fingerprint> {
  return Object.fromEntries(((await text.summary?.()) ?? []).map((value, at) => [`*${at}`, value]));
}

/** The fingerprint of word vectors. It depends on them alone, and never on the training queries. */
export async function fingerprintOf(text: TextEncoder): Promise<Fingerprint | undefined> {
  if (!text.fingerprint) return undefined;
  const probes = withoutWords(await text.fingerprint(PROBE_WORDS));
  return Object.keys(probes).length > 0 ? probes : summaryOf(text);
}

/** Whether a fingerprint holds training words, as those of version 1 do. */
const holdsWords = (fingerprint: Fingerprint = {}): boolean => !Object.keys(fingerprint).every(isNumbered);

/** A card whose fingerprint, if it holds training words, is taken again. `text` must be the model's encoder. */
export async function withNewFingerprint(card: ModelCard, text: TextEncoder): Promise<ModelCard> {
  const fingerprint = holdsWords(card.text.fingerprint) ? await fingerprintOf(text) : undefined;
  return fingerprint ? { ...card, text: { ...card.text, fingerprint } } : card;
}

/** Throws unless `text` has the vectors that a fingerprint was taken of. It may have more words, or fewer. */
export async function expectFingerprint(stored: Fingerprint, text: TextEncoder): Promise<void> {
  const keys = Object.keys(stored);
  if (!text.fingerprint || keys.length === 0) return;
  const refuse = (sign: string): never => {
    throw new VtgError('MISMATCH', `the model was trained with other ${text.id} vectors: ${sign}.`);
  };
  // The same vectors may have been saved with fewer digits.
  const tolerance = Math.hypot(...Object.values(stored)) / Math.sqrt(keys.length) / 100;
  const differs = (key: string, value: number): boolean => !(Math.abs(value - stored[key]) <= tolerance);

  if (keys[0].startsWith('*') && isNumbered(keys[0])) {
    const summary = await summaryOf(text);
    if (keys.some((key) => differs(key, summary[key]))) refuse('the file began with other vectors');
    return;
  }
  // A later release may know more probe words.
  const known = keys.filter(wordOf);
  const values = await text.fingerprint(known.map(wordOf));
  const found = known.filter((key) => Object.hasOwn(values, wordOf(key)));
  const other = found.find((key) => differs(key, values[wordOf(key)]));
  if (other !== undefined) refuse(`the vector of "${wordOf(other)}" differs`);
  const needed = holdsWords(stored) ? known.length / 2 : Math.min(known.length, ENOUGH_PROBES);
  if (found.length < needed) {
    const lacking = wordOf(known.find((key) => !found.includes(key)) as string);
    refuse(`only ${found.length} of the ${known.length} words that identify them are here, and not "${lacking}"`);
  }
}
