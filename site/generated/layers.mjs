import { catalogOf, summaryOf } from '../api/catalog.mjs';
import { table } from './table.mjs';

/** The list of the layers, as Markdown: every exported class that extends `Module`, by its package and group. */
export function layersGuide(api) {
  const rowOf = ({ name, text }) => [`\`${name}\``, summaryOf(text).replace(/\[(.*?)\]\(api:.*?\)/g, '$1')];
  const sections = catalogOf(api).entries.flatMap(({ name, groups }) => {
    const tables = groups.flatMap(({ title, items }) => {
      const layers = items.filter(({ isLayer }) => isLayer);
      return layers.length > 0 ? [`### ${title}`, table(['Layer', 'What it is'], layers.map(rowOf))] : [];
    });
    return tables.length > 0 ? [`## \`${name}\``, ...tables] : [];
  });
  return [
    '# Layers',
    'A layer is a class that extends `Module`. Its page in the API reference has its equation, its options and an example.\n[Composing a head](composing.md) shows how to join layers, and how to write your own.',
    ...sections,
  ].join('\n\n');
}
