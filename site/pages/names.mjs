// Finds the page of a name that a guide or a comment writes as code.
import { packageOf } from '../api/catalog.mjs';
import { optionsOf } from '../api/stated-defaults.mjs';

/** `Name`, `new Name(…)`, `name(…)` or `Name.member`. */
const MENTION = /^(?:new |await )?([A-Za-z]\w*)(?:\.(\w+))?(\(.*\)|\[\])?$/s;

export const COMMANDS_URL = 'guides/commands.html';

/** The anchor of a member on its item's page. */
export const anchorOf = (member) => `member-${member.replace(/\W/g, '')}`;

/** Plain words that also name an option, a member or a value, as `dropout` does. */
function ambiguousWords(items) {
  const parts = items.flatMap((item) => [...optionsOf(item), ...item.methods]);
  const values = [...parts, ...items].flatMap(({ type }) => type?.match(/(?<=")\w+(?=")/g) ?? []);
  return new Set([...parts.map(({ name }) => name), ...values].filter((name) => /^[a-z\d]+$/.test(name)));
}

/**
 * Gives a function of a page's text, which gives that page's `{ urlOf, find }`. Addresses are from the site's root. A name
 * that two packages export leads to the package that the text names more often.
 *
 * @param commands - The names of the commands that the command reference has.
 */
export function nameFinders({ entries, items }, commands) {
  const ambiguous = ambiguousWords(items);
  return (text) => {
    const named = (text.match(/@vtg\/\w+/g) ?? []).map(packageOf);
    const countOf = ({ name }) => named.filter((each) => each === packageOf(name)).length;
    const nearestLast = entries.toSorted((a, b) => countOf(a) - countOf(b)).flatMap((entry) => entry.items);
    return nameFinder(new Map(nearestLast.map((item) => [item.name, item])), { entries, commands, ambiguous });
  };
}

function nameFinder(items, { entries, commands, ambiguous }) {
  function memberUrl(item, member) {
    if ([...item.fields, ...item.methods].some(({ name }) => name === member)) return `${item.url}#${anchorOf(member)}`;
    const base = item.inherited.find(({ name }) => name === member)?.from;
    return base && memberUrl(items.get(base), member);
  }

  /** The address of `Name` or `Name.member`. */
  function urlOf(path) {
    const [name, member] = path.split('.');
    const item = items.get(name);
    return item && ((member && memberUrl(item, member)) || item.url);
  }

  /**
   * What a piece of code names, as `{ url, item? }`.
   *
   * @param isMeant - Whether an ambiguous word means the export here.
   */
  function find(code, isMeant) {
    const entry = entries.find(({ name }) => name === code);
    if (entry) return { url: entry.url };
    const command = /^(?:npx |pnpm )?vtg (\w[\w-]*)/.exec(code)?.[1];
    if (commands.includes(command)) return { url: `${COMMANDS_URL}#vtg-${command}` };

    const [, name, member, call] = MENTION.exec(code) ?? [];
    if (!name) return undefined;
    const isClear = !ambiguous.has(name) || call || isMeant(name) || (member && items.get(name)?.kind === 'constant');
    if (items.has(name) && isClear) return { url: urlOf(member ? `${name}.${member}` : name), item: items.get(name) };
    // `finder.index` is a method of a `Finder`.
    const owner = member && items.get(name[0].toUpperCase() + name.slice(1));
    const url = owner && (call || owner.methods.some((method) => method.name === member)) && memberUrl(owner, member);
    return url ? { url, item: owner } : undefined;
  }

  return { urlOf, find };
}
