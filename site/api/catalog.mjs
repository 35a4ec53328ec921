// Where each export is in the reference: its page, and its group.
import { GROUPS, PACKAGES } from '../navigation.mjs';

const FOLDERS = { class: 'classes', function: 'functions', constant: 'constants', interface: 'types', type: 'types' };

export const packageOf = (entry) => entry.split('/')[1];
const placeIn = (list, value) => (list.includes(value) ? list.indexOf(value) : list.length);

export const isType = ({ kind }) => FOLDERS[kind] === 'types';

/** The first sentence of a comment, on one line. */
export const summaryOf = (text) => /^.*?(?:\.(?=\s+[A-Z`[]|$)|$)/.exec(text.split('\n\n')[0].replace(/\s+/g, ' '))[0];

function groupOf({ source }, groups) {
  const path = source.file.split('/src/').at(-1);
  const starts = Object.entries(groups).flatMap(([title, starts]) => starts.map((start) => ({ title, start })));
  const [best] = starts.filter(({ start }) => path.startsWith(start)).sort((a, b) => b.start.length - a.start.length);
  if (best?.start || !path.includes('/')) return best?.title ?? 'Exports';
  return path[0].toUpperCase() + path.slice(1, path.indexOf('/')).replaceAll('-', ' ');
}

function arrange(entry) {
  const folder = `reference/${entry.name.split('/').slice(1).join('-')}`;
  const known = GROUPS[packageOf(entry.name)] ?? {};
  const kinds = Object.values(FOLDERS);
  const items = entry.items
    .map((item) => ({
      ...item,
      entry: entry.name,
      url: `${folder}/${FOLDERS[item.kind]}/${item.name}.html`,
      group: groupOf(item, known),
    }))
    .sort(
      (a, b) => kinds.indexOf(FOLDERS[a.kind]) - kinds.indexOf(FOLDERS[b.kind]) || a.name.localeCompare(b.name, 'en'),
    );
  const groups = [...new Set([...Object.keys(known), ...items.map(({ group }) => group)])]
    .map((title) => ({ title, items: items.filter(({ group }) => group === title) }))
    .filter((group) => group.items.length > 0);
  return { ...entry, url: `${folder}/index.html`, items, groups };
}

/** The `entries` in their order, each with its `url` and `groups`, and all their `items`. */
export function catalogOf(api) {
  const place = ({ name }) => placeIn(PACKAGES, packageOf(name));
  const entries = api.map(arrange).sort((a, b) => place(a) - place(b) || a.name.localeCompare(b.name, 'en'));
  return { entries, items: entries.flatMap(({ items }) => items) };
}
