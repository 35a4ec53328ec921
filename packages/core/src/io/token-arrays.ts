import { VtgError } from '@vtg/metrics';
import type { Features, StepTokens } from '../contracts.js';
import { tokensPerStep } from '../data/visual-tokens.js';
import type { HostArray } from '../nn/module.js';
import type { Vectors } from '../ops/sequence.js';
import { firstNonFinite } from './floats.js';

// Visual tokens in a file: an array of [T, S, D], and for DeepStack more of that shape beside it.

/** A video's vectors, with the visual tokens whose mean they are, if it has any. */
export type TokenVectors = Vectors & Pick<Features, 'visualTokens'>;

/** What our own files call the tokens' array. */
export const TOKENS_ARRAY = 'tokens';

/** The name of a DeepStack level's array. They count from 0. */
export const deepstackArray = (level: number): string => `deepstack.${level}`;

export const isDeepstackArray = (name: string): boolean => /(?:^|\/)deepstack\.\d+$/.test(name);

/** The grid that a file states as `rows,columns`. Without one, tokens form a square if they can, and else one row. */
export function parseGrid(stated: string | undefined, count: number): StepTokens['grid'] {
  const side = Math.sqrt(count);
  if (stated === undefined) return Number.isInteger(side) ? [side, side] : [1, count];
  const [, rows, columns] = (/^(\d+), ?(\d+)$/.exec(stated) ?? []).map(Number);
  if (rows * columns === count) return [rows, columns];
  throw new VtgError('BAD_INPUT', `its grid must be "rows,columns" of a step's ${count} tokens, but is "${stated}".`);
}

/** Tokens with their mean at each step (Eq. 3 of F2G). */
export function withMean(visualTokens: StepTokens, dim: number): TokenVectors {
  const { values: tokens, grid } = visualTokens;
  const count = tokensPerStep(grid);
  const steps = tokens.length / (count * dim);
  const [values, sums] = [new Float32Array(steps * dim), new Float64Array(dim)];
  for (let step = 0, at = 0; step < steps; step++) {
    sums.fill(0);
    for (let token = 0; token < count; token++) for (let i = 0; i < dim; i++) sums[i] += tokens[at++];
    for (let i = 0; i < dim; i++) values[step * dim + i] = sums[i] / count;
  }
  return { values, steps, dim, visualTokens };
}

/** Checks a file's tokens, `[T, S, D]`, and its DeepStack levels, and gives them with their mean. */
export function fromTokenArrays(
  [tokens, ...levels]: readonly [HostArray, ...(HostArray | undefined)[]],
  grid: string | undefined,
): TokenVectors {
  const [, count, dim] = tokens.shape.slice(-3);
  const shape = `[${tokens.shape.join(', ')}]`;
  if (tokens.values.length === 0) throw new VtgError('BAD_INPUT', `the array is empty: ${shape}.`);
  const [values, ...deepstack] = [tokens, ...levels].map((array, at) => {
    const name = at > 0 ? `${deepstackArray(at - 1)}: ` : '';
    if (!array || `${array.shape}` !== `${tokens.shape}`)
      throw new VtgError('BAD_INPUT', `${name}it must be floats of the tokens' shape, ${shape}.`);
    const bad = firstNonFinite(array.values);
    if (bad < 0) return array.values;
    const place = `step ${Math.floor(bad / (count * dim))}, token ${Math.floor(bad / dim) % count}, column ${bad % dim}`;
    throw new VtgError('BAD_INPUT', `${name}${place} is ${array.values[bad]}.`);
  });
  return withMean({ grid: parseGrid(grid, count), values, deepstack }, dim);
}

/** The arrays in which our own files hold visual tokens, by name. */
export function toTokenArrays({ visualTokens, steps, dim }: TokenVectors): Record<string, HostArray> {
  if (!visualTokens) return {};
  const shape = [steps, tokensPerStep(visualTokens.grid), dim];
  const levels = visualTokens.deepstack.map((values, level) => [deepstackArray(level), { shape, values }]);
  return { [TOKENS_ARRAY]: { shape, values: visualTokens.values }, ...Object.fromEntries(levels) };
}

/** The names of the DeepStack levels that lie beside an array, in order. A gap in their numbers is an error. */
export function deepstackBeside(name: string, names: readonly string[]): string[] {
  const folder = name.slice(0, name.lastIndexOf('/') + 1);
  const found = names.filter((other) => other.startsWith(`${folder}deepstack.`) && isDeepstackArray(other));
  const wanted = found.map((_, level) => folder + deepstackArray(level));
  const lacking = wanted.find((level) => !found.includes(level));
  if (lacking === undefined) return wanted;
  throw new VtgError('BAD_INPUT', `it has ${found.join(', ')}, but no ${lacking}.`);
}
