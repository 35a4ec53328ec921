const IRREGULAR_PAST = {
  begin: 'began',
  come: 'came',
  draw: 'drew',
  drink: 'drank',
  eat: 'ate',
  fling: 'flung',
  get: 'got',
  hold: 'held',
  leave: 'left',
  put: 'put',
  read: 'read',
  rise: 'rose',
  run: 'ran',
  shed: 'shed',
  shoot: 'shot',
  sink: 'sank',
  sit: 'sat',
  sling: 'slung',
  speak: 'spoke',
  stand: 'stood',
  stick: 'stuck',
  swing: 'swung',
  take: 'took',
  throw: 'threw',
  undo: 'undid',
  wake: 'woke',
  withdraw: 'withdrew',
};

/** A verb's four forms: `{ base: 'grip', third: 'grips', past: 'gripped', ing: 'gripping' }`. */
export function formsOf(base) {
  const doubles = /^[^aeiou]*[aeiou][^aeiouwxy]$/.test(base) || base === 'begin';
  const stem = doubles ? base + base.at(-1) : base.replace(/e$/, '');
  const withI = (text) => text.replace(/(?<=[^aeiou])y$/, 'i');
  return {
    base,
    third: /(?:[sxzo]|[cs]h|[^aeiou]y)$/.test(base) ? `${withI(base)}es` : `${base}s`,
    past: IRREGULAR_PAST[base] ?? `${withI(stem)}ed`,
    ing: `${stem.replace(/i$/, 'y')}ing`,
  };
}

/** Which form of one of `verbs` a word is. "Put" and "read" count as past, except just after "to". */
export function formOf(word, verbs, textBefore) {
  const order = /\bto (\w+ )?$/.test(textBefore) ? ['base', 'past'] : ['past', 'base'];
  return [...order, 'third', 'ing'].find((form) => verbs.some((verb) => formsOf(verb)[form] === word));
}

/** Gives a phrase's first word a form. */
export function inflect(phrase, form) {
  return phrase.replace(/^\w+/, (verb) => formsOf(verb)[form]);
}
