// The defaults that the guides' tables of options state, against the code's.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import MarkdownIt from 'markdown-it';
import { tablesOf } from '../pages/tables.mjs';
import { isDefault, leadingValue } from './stated-defaults.mjs';

/** `trainer.rate` is the option `rate`. */
const optionName = (code) => code.split('.').at(-1);

/** Each `{ name, literal }` of a row such as "`levels`, `layersPerLevel` | 4, 2". One value may stand for all. */
function claimsOf({ cells }) {
  // Among a model's options, `data.crop` is a setting that the model changes, and no type has that value.
  if (cells[0].column === 'Option' && cells[0].text.includes('.')) return [];
  const names = cells[0].inline.children
    .filter(({ type }) => type === 'code_inline')
    .map(({ content }) => optionName(content));
  const { content } = cells.find(({ column }) => column === 'Default').inline;
  const parts = names.length > 1 && content.includes(', ') ? content.split(', ') : names.map(() => content);
  const claims =
    parts.length === names.length ? names.map((name, at) => ({ name, literal: leadingValue(parts[at]) })) : [];
  return claims.filter(({ literal }) => literal);
}

/**
 * A table does not say whose options it lists. So each is looked up in the types that have most of the table's names, and
 * must agree with one of them.
 */
function faultsOf(table, types) {
  const claims = table.rows.flatMap(claimsOf);
  const realsOf = ({ fields }, name) =>
    fields
      .find((field) => field.name === name)
      ?.reals.filter(({ value, isNamesake }) => value !== undefined && value !== null && !isNamesake) ?? [];
  const shares = new Map(
    types.map((type) => [type, claims.filter(({ name }) => realsOf(type, name).length > 0).length]),
  );
  return claims.flatMap(({ name, literal }) => {
    const owners = types.filter((type) => realsOf(type, name).length > 0);
    const most = Math.max(...owners.map((type) => shares.get(type)));
    // A model shares its table with the model that it extends.
    const reals = owners.filter((type) => shares.get(type) > most / 2).flatMap((type) => realsOf(type, name));
    const isRight =
      reals.length === 0 ||
      reals.some(({ value }) => isDefault(literal, { value: Array.isArray(value) ? value.join(', ') : value }));
    return isRight ? [] : [`says that ${name} defaults to ${literal}, but ${reals[0].place} gives it ${reals[0].code}`];
  });
}

/** The wrong defaults in the guides' tables that have a column "Default", but for those of flags and variables. */
export function wrongGuideDefaults(root, paths, api) {
  const types = api.flatMap(({ items }) => items).filter(({ name }) => /(Options|Settings)$/.test(name));
  return paths.flatMap((path) =>
    tablesOf(new MarkdownIt().parse(readFileSync(join(root, path), 'utf8'), {}))
      .filter(({ columns }) => !/^(Flag|Variable)$/.test(columns[0]) && columns.includes('Default'))
      .flatMap((table) => faultsOf(table, types))
      .map((fault) => `${path} ${fault}.`),
  );
}
