import seedrandom from 'seedrandom';
import { ACTIONS } from './actions.mjs';
import { findMatches, rulesOf, splicesOf } from './patterns.mjs';
import { BACKGROUND, THINGS } from './things.mjs';

const RULES = [...rulesOf('action', ACTIONS), ...rulesOf('thing', THINGS), ...rulesOf('background', BACKGROUND)];

/** How many rules a query gets: one of these, by equal chances. A rule brings one new word, or at times two. */
const RULE_COUNTS = [1, 1, 1, 1, 2, 2, 2, 2, 2, 3, 3, 4];

/** A lower weight makes a rule likelier to be among them. */
const WEIGHTS = { action: 1, thing: 2, background: 3 };

/** Puts rules in a random order that starts with an action or a thing, if there is one. */
function inOrder(found, random) {
  const ranked = found.map((one) => ({ ...one, rank: random() * WEIGHTS[one.rule.kind] }));
  ranked.sort((a, b) => a.rank - b.rank);
  const lead = ranked.find(({ rule }) => rule.kind !== 'background');
  return lead ? [lead, ...ranked.filter((one) => one !== lead)] : ranked;
}

function splice(text, { start, end, words }) {
  const article = /^[aeiou]/.test(words) ? 'an ' : 'a ';
  return `${text.slice(0, start).replace(/\ban? $/, article)} ${words} ${text.slice(end)}`;
}

/**
 * Says a Charades query in other words, in lower case. The text alone seeds every choice.
 *
 * @param {string} query
 * @returns {string}
 */
export function rewrite(query) {
  const tidy = (words) => words.replace(/\s+/g, ' ').replace(/ (?=[.,;!?'])/g, '');
  const text = tidy(query.toLowerCase()).trim();
  const random = seedrandom(text);
  const pick = (items) => items[Math.floor(random() * items.length)];
  const count = pick(RULE_COUNTS);
  const splices = inOrder(findMatches(text, RULES), random)
    .slice(0, count)
    .flatMap(({ rule, matches }) => {
      const replacement = pick(rule.replacements);
      return matches.flatMap((ranges) => splicesOf(text, rule, ranges, replacement));
    });
  // From the right, so that the earlier positions hold.
  return tidy(splices.sort((a, b) => b.start - a.start).reduce(splice, text)).trim();
}
