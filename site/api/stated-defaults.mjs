// What the documentation says that a default is, and whether the code agrees.
import { isDeepStrictEqual } from 'node:util';

const VALUE = '`[^`]+`|-?\\d+(?:,\\d{3})*(?:\\.\\d+)?(?:e-?\\d+)?(?: MiB)?|true\\b|false\\b';

/** The sentence that starts with "Default". */
const SENTENCE = /(?:^|(?<=\.)\s+)Default:?\s+(.*?)\.(?=\s+[A-Z-]|\s*$)/s;

/** A value in a sentence of another form, such as "`crop`, the default, keeps its centre". */
const ASIDE = new RegExp(`(${VALUE}),\\s+the\\s+default\\b|\\b[Dd]efault(?:s to|,| is)?\\s+(${VALUE})`);

/** The value that a text such as `1,000`, `'relu'` or `relu` names. */
export function valueIn(text) {
  const code = text.replaceAll('`', '');
  if (code.endsWith(' MiB')) return Number.parseFloat(code) * 2 ** 20;
  if (/^-?\d[\d,.e-]*$/.test(code)) return Number(code.replaceAll(',', ''));
  if (/^(true|false|null|\[.*\]|'.*')$/.test(code)) return JSON.parse(code.replaceAll("'", '"'));
  return code;
}

/** The value with which a text starts, as it is written there. */
export const leadingValue = (text) => new RegExp(`^(?:${VALUE})(?=$|[,;:]| \\()`).exec(text)?.[0];

/** Splits a comment into its `meaning` and its `stated` default. `literal` is that default's value, unless it is prose. */
function readComment(text) {
  const sentence = SENTENCE.exec(text);
  if (sentence) {
    const stated = sentence[1].replace(/\s+/g, ' ');
    return { meaning: text.replace(SENTENCE, '').trim(), stated, literal: leadingValue(stated) };
  }
  const [, before, after] = ASIDE.exec(text) ?? [];
  return { meaning: text, stated: before ?? after, literal: before ?? after };
}

const written = (value) => (typeof value === 'string' ? `'${value}'` : JSON.stringify(value).replaceAll('"', "'"));

/** The one value that the code declares for an input, as it would be written. A fallback may only spare a test. */
function declaredDefault(reals) {
  const declared = reals.filter(({ isFallback, isNamesake }) => !isFallback && !isNamesake);
  const texts = new Set(
    declared.map(({ value, code, isSigned }) => (value === undefined ? isSigned && code : written(value))),
  );
  const [text] = texts;
  return texts.size === 1 && text ? `\`${text}\`` : undefined;
}

/** The `meaning` of a field, and the default to show: the one that its comment states, or for an input the code's. */
export function explain({ text, reals, isOptional }, isInput) {
  const { meaning, stated, literal } = readComment(text);
  const marked = literal && !literal.startsWith('`') ? stated.replace(literal, '`$&`') : stated;
  return { meaning, shown: marked ?? (isInput && isOptional ? declaredDefault(reals) : undefined) };
}

/** Whether a stated value is this real default, by its value or by its code. */
export function isDefault(literal, { value, code }) {
  const bare = (text) => String(text).replace(/\s/g, '').replace('·', '*');
  return value === undefined ? bare(valueIn(literal)) === bare(code) : isDeepStrictEqual(valueIn(literal), value);
}

/** What is wrong with an option's stated default, if anything is. One that a function computes cannot be judged here. */
function faultOf({ text, reals }) {
  const { literal } = readComment(text);
  if (!literal) return undefined;
  const own = reals.filter(({ isNamesake }) => !isNamesake);
  const isKnown = ({ value, code, isFallback }) =>
    value !== undefined || (!isFallback && [code, literal].every((each) => /^[\w *·`]+$/.test(each)));
  const other = own.find((real) => isKnown(real) && !isDefault(literal, real));
  if (other) return `is said to default to ${literal}, but ${other.place} gives it ${other.code}`;
  // An option that is only tested for truth needs no default in the code, and a formula or a variable is no value.
  const isExempt = literal === 'false' || /^`([^'[].* |[A-Z_]+`)/.test(literal);
  if (own.length > 0 || isExempt || reals.some((real) => isDefault(literal, real))) return undefined;
  return `is said to default to ${literal}, but the code has no such default in a form that site/api/real-defaults.mjs knows`;
}

/** Every field, parameter and field of a parameter on an item's page. */
export function optionsOf({ fields, options = [], signatures, methods }) {
  const parameters = [...signatures, ...methods.flatMap((method) => method.signatures)].flatMap(
    (each) => each.parameters,
  );
  return [...fields, ...options, ...parameters, ...parameters.flatMap((parameter) => parameter.fields)];
}

/** The defaults that doc comments state wrongly. An inherited comment is checked again for each type that inherits it. */
export function wrongDefaults(api) {
  const items = api.flatMap((entry) => entry.items);
  const problems = new Map();
  // A class repeats its type of options, which is where the comment is.
  for (const item of items.toSorted((a, b) => (b.kind === 'interface') - (a.kind === 'interface'))) {
    for (const option of optionsOf(item)) {
      const fault = faultOf(option);
      const key = `${option.name} ${fault}`;
      if (fault && !problems.has(key)) problems.set(key, `${option.name} of ${item.name} ${fault}.`);
    }
  }
  return [...problems.values()];
}
