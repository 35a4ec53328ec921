import { VtgError } from '@vtg/metrics';
import type { HostArray } from '../nn/module.js';
import type { Vectors } from '../ops/sequence.js';
import type { ArrayFile } from './array-file.js';
import { firstNonFinite } from './floats.js';
import { deepstackBeside, fromTokenArrays, isDeepstackArray, type TokenVectors } from './token-arrays.js';

/** `[steps, dim]`, if that is what the shape is once spare axes of size 1 are dropped, as in `[steps, 1, 1, dim]`. */
function asMatrix(shape: readonly number[]): [number, number] | undefined {
  if (shape.length === 2) return [shape[0], shape[1]];
  const real = shape.filter((size) => size !== 1);
  if (shape.length < 2 || real.length > 2) return undefined;
  return [real.length === 2 ? real[0] : 1, real.at(-1) ?? 1];
}

/** Whether a shape is `[T, S, D]`, perhaps with the video or each step in a batch of one. */
const holdsTokens = (shape: readonly number[]): boolean =>
  shape.length === 3 || (shape.length === 4 && shape.slice(0, 2).includes(1));

function fromMatrix({ shape, values }: HostArray): Vectors {
  const [steps, dim] = asMatrix(shape) as [number, number];
  if (values.length === 0) throw new VtgError('BAD_INPUT', `the array is empty: [${steps}, ${dim}].`);
  const bad = firstNonFinite(values);
  if (bad >= 0) throw new VtgError('BAD_INPUT', `row ${Math.floor(bad / dim)}, column ${bad % dim} is ${values[bad]}.`);
  return { values, steps, dim };
}

/**
 * Reads and checks one sequence of vectors.
 *
 * @param names - The arrays that might hold it. Exactly one of them must be a matrix of floats.
 * @param takesTokens - Whether visual tokens will do where there is no matrix. In a file that states a grid they come
 * first, since `[1, S, D]` would pass for a matrix.
 */
export async function readVectors(
  file: ArrayFile,
  names: readonly string[],
  takesTokens: boolean,
): Promise<TokenVectors> {
  const arrays = await Promise.all(names.map((name) => file.read(name)));
  const where = (fits: (shape: readonly number[]) => unknown): string[] =>
    names.filter((_, at) => arrays[at] && fits(arrays[at].shape));
  const matrices = where(asMatrix);
  const tokens = takesTokens ? where(holdsTokens).filter((name) => !isDeepstackArray(name)) : [];
  const grid = file.metadata?.grid;
  const isTokens = matrices.length === 0 || (grid !== undefined && tokens.length > 0);
  const candidates = isTokens ? tokens : matrices;
  if (candidates.length !== 1) {
    const found = arrays.map(
      (array, at) => `${names[at] || 'its array'} ${array ? `is [${array.shape.join(', ')}]` : 'holds no floats'}`,
    );
    const need =
      candidates.length > 1
        ? 'several arrays could be meant, so choose one by name'
        : `it needs a [steps, width] ${takesTokens ? 'or [steps, tokens, width] ' : ''}array of floats`;
    throw new VtgError('BAD_INPUT', `${need}: ${found.slice(0, 8).join(', ') || 'it has no arrays'}.`);
  }
  const array = arrays[names.indexOf(candidates[0])] as HostArray;
  if (!isTokens) return fromMatrix(array);
  const levels = deepstackBeside(candidates[0], file.names).map(
    (name) => arrays[names.indexOf(name)] ?? file.read(name),
  );
  return fromTokenArrays([array, ...(await Promise.all(levels))], grid);
}
