// A rule is `[pattern, ...replacements]`. The pattern is a regular expression over whole words, in which
//   [square brackets] mark the words to replace, and the rest is context;
//   `verb~` stands for a verb's four forms, and in the first brackets passes its form to the replacement's first word;
//   DET stands for a determiner, LINK for a preposition or the like, and OBJECT for a noun phrase.
// "|" in a replacement separates the texts for the brackets; brackets without one are emptied.
// The first rule that matches a word takes it, so a rule without replacements protects it.
import { formOf, formsOf, inflect } from './inflect.mjs';

const DET = '(a|an|the|their|his|her|some|another|two)';
const LINK =
  '(in|into|inside|on|onto|off|out|up|down|away|back|at|by|to|of|from|with|behind|around|next|when|as|again|shortly)';
const NOUN = String.raw`(DET )?((?!(LINK|DET)\b)\w+\b ?){1,3}(?<! )`;
const OBJECT = 'NOUN( (of|to(?= (the )?(closet|wardrobe|refrigerator))) NOUN)?';

function compile([pattern, ...replacements]) {
  const source = pattern
    .replaceAll('OBJECT', OBJECT)
    .replaceAll('NOUN', NOUN)
    .replaceAll('LINK', LINK)
    .replaceAll('DET', DET)
    .replace(/(\w+)~/g, (_, verb) => `(${Object.values(formsOf(verb)).join('|')})`)
    .replace(/\((?!\?)/g, '(?:')
    .replaceAll('[', '(')
    .replaceAll(']', ')');
  const verbs = /\[(.*?)\]/.exec(pattern)[1].match(/\w+(?=~)/g) ?? [];
  return { pattern, replacements, verbs, regex: new RegExp(String.raw`\b${source}\b`, 'dg') };
}

/** Prepares a list of rules, and labels each with a kind. */
export function rulesOf(kind, rules) {
  return rules.map((rule) => ({ kind, ...compile(rule) }));
}

/** The rules that would change a text, each with the `[start, end]` of its brackets in every match. */
export function findMatches(text, rules) {
  const taken = [];
  const isFree = ([start, end]) => taken.every(([from, to]) => end <= from || to <= start);
  return rules.flatMap((rule) => {
    const matches = [...text.matchAll(rule.regex)]
      .map(({ indices }) => indices.slice(1))
      .filter((ranges) => ranges.every(isFree));
    taken.push(...matches.flat());
    return matches.length > 0 && rule.replacements.length > 0 ? [{ rule, matches }] : [];
  });
}

/** The `{ start, end, words }` that put a replacement into one match. */
export function splicesOf(text, rule, ranges, replacement) {
  const [[from]] = ranges;
  const form = formOf(/\w+/.exec(text.slice(from))[0], rule.verbs, text.slice(0, from));
  const parts = (form ? inflect(replacement, form) : replacement).split(' | ');
  return ranges.map(([start, end], i) => ({ start, end, words: parts[i] ?? '' }));
}
