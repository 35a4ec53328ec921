/**
 * Vocabularies that were made from English text, each by the numbers that it gives two words. Most English models take
 * theirs from one of these, however they were trained later.
 */
const ENGLISH_VOCABULARIES: readonly Record<string, number>[] = [
  { world: 2088, people: 2111 }, // BERT, uncased
  { world: 1362, people: 1234 }, // BERT, cased
  { world: 2092, people: 2115 }, // MPNet
  { '▁world': 459, '▁people': 368 }, // SigLIP
];

/** Whether the content of a `tokenizer.json` is known to be made for English alone. */
export function isEnglishTokenizer(definition: Record<string, unknown>): boolean {
  const vocab = Object(Object(definition.model).vocab);
  // Unigram lists [token, score] by number, and the others map tokens to numbers.
  const has = ([token, id]: [string, number]): boolean =>
    Array.isArray(vocab) ? vocab[id]?.[0] === token : vocab[token] === id;
  return ENGLISH_VOCABULARIES.some((words) => Object.entries(words).every(has));
}
