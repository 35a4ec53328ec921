const sequence = (name, lengths) => `const ${name}: Sequence = {
  values: tf.randomNormal([2, ${lengths[0]}, 16]),
  mask: Mask.fromLengths([${lengths.join(', ')}]),
};`;

/** What an `@example` may use without making it: a batch of two videos, and a query for each. */
const INPUTS = { video: sequence('video', [9, 7]), query: sequence('query', [5, 3]) };

/** The types that it may name. */
const TYPES = ['Batch', 'Pair', 'Sequence'];

/** The names that code uses and does not declare, apart from keys, members, strings and comments. */
function freeNames(code) {
  const bare = code.replace(/'[^'\n]*'|\/\/.*/g, '');
  const declared = bare.match(/(?<=\b(?:const|let|class|import) )(?:\{[^}]*\}|\[[^\]]*\]|\w+)/g) ?? [];
  const own = new Set(declared.join().match(/\w+/g));
  const used = bare.match(/(?<![^.]\.)\b[A-Za-z]\w*\b(?!:)/g) ?? [];
  return new Set(used.filter((name) => !own.has(name)));
}

/**
 * Makes a program of an `@example`, which leaves out its imports and the inputs above. The site shows what the tests run.
 *
 * @param exported - For each entry's name, the names of the values that it exports.
 */
export function completeExample(code, exported) {
  const inputs = [...freeNames(code)].filter((name) => Object.hasOwn(INPUTS, name)).map((name) => INPUTS[name]);
  const body = [...inputs, code].join('\n');
  const names = freeNames(body);
  const imports = Object.entries(exported).flatMap(([entry, values]) => {
    const wanted = values.filter((name) => names.has(name)).sort();
    if (entry === '@vtg/core') wanted.push(...TYPES.filter((name) => names.has(name)).map((name) => `type ${name}`));
    return wanted.length > 0 ? [`import { ${wanted.join(', ')} } from '${entry}';`] : [];
  });
  if (names.has('tf')) imports.unshift("import * as tf from '@tensorflow/tfjs';");
  return `${imports.join('\n')}\n\n${body}`;
}
