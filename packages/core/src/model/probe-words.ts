/**
 * The words by whose vectors a fingerprint tells word vectors apart: words of grammar, in several languages. They are
 * the same for every model, so they say nothing of its training queries.
 *
 * Checkpoints refer to them by their place. Add words only at the end.
 */
export const PROBE_WORDS: readonly string[] = [
  'the a an of in on at to and or is are with from by for into up down out off over then while as',
  'it its he she they his her their them this that some someone something there who be has not',
  '. , 1 2 3',
  'der die das ein eine und ist mit auf', // German
  'het een van', // Dutch
  'le la les un une de et est dans', // French
  'el los una y en con', // Spanish
  'o os um uma e em com', // Portuguese
  'il di che', // Italian
  'och og på i', // Swedish, Danish and Norwegian
  'w z na się', // Polish
  'bir ve bu', // Turkish
  'yang dan', // Indonesian
  'và của một', // Vietnamese
  'и в на с', // Russian
  'και το', // Greek
  'في من على', // Arabic
  'के में है', // Hindi
  '的 在 了 是', // Chinese
  'の に を が', // Japanese
  '이 그 수', // Korean
].flatMap((words) => words.split(' '));
