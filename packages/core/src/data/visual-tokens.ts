import { VtgError } from '@vtg/metrics';
import type { Features, StepTokens } from '../contracts.js';
import type { LanguageModel, TextEncoder } from '../encoder-contracts.js';
import type { Vectors } from '../ops/sequence.js';

type Grid = StepTokens['grid'];

/** How many tokens a step has. */
export const tokensPerStep = ([rows, columns]: Grid): number => rows * columns;

/** The ID of the tower whose tokens a text encoder reads, if it is a vision-language model. */
export const towerIdOf = (text: TextEncoder): string | undefined => (text as Partial<LanguageModel>).towerId;

function mapLevels({ grid, values, deepstack }: StepTokens, map: (level: Float32Array) => Float32Array): StepTokens {
  return { grid, values: map(values), deepstack: deepstack.map(map) };
}

/** The tokens of the steps from `first` up to `end`, as a field of features. The values are shared, not copied. */
export function sliceTokens({ visualTokens, dim }: Features, first: number, end: number): Partial<Features> {
  if (!visualTokens) return {};
  const size = tokensPerStep(visualTokens.grid) * dim;
  return { visualTokens: mapLevels(visualTokens, (level) => level.subarray(first * size, end * size)) };
}

/** The tokens of some steps, in the order given, as a field of features. */
export function gatherTokens({ visualTokens, dim }: Features, steps: readonly number[]): Partial<Features> {
  if (!visualTokens) return {};
  const size = tokensPerStep(visualTokens.grid) * dim;
  const gather = (level: Float32Array): Float32Array => {
    const gathered = new Float32Array(steps.length * size);
    for (const [at, step] of steps.entries()) gathered.set(level.subarray(step * size, (step + 1) * size), at * size);
    return gathered;
  };
  return { visualTokens: mapLevels(visualTokens, gather) };
}

/** Features that have only their rows. */
export const withoutTokens = ({ visualTokens: _, ...rest }: Features): Features => rest;

/** The grid of a video-blind model. */
export const BLIND_GRID: Grid = [1, 1];

/** What a video-blind model gets: one token of zeros for each step. */
export function blindTokens({ steps, dim }: Vectors): StepTokens {
  return { grid: BLIND_GRID, values: new Float32Array(steps * dim), deepstack: [] };
}

/** Throws unless any tokens agree with the steps and the width of their features. */
export function expectTokenShapes(name: string, { visualTokens, steps, dim }: Features): void {
  if (!visualTokens) return;
  const { grid, values, deepstack } = visualTokens;
  const count = tokensPerStep(grid);
  const fits = (level: Float32Array): boolean => level instanceof Float32Array && level.length === steps * count * dim;
  if (grid.every((size) => Number.isInteger(size) && size > 0) && [values, ...deepstack].every(fits)) return;
  throw new RangeError(`${name}: visualTokens must be Float32Arrays of ${steps} × ${count} × ${dim} numbers.`);
}

/** How to get the visual tokens of the language model at a place. */
export const extractAdvice = (location = 'MODEL'): string =>
  `Make them with: vtg extract VIDEOS --reasoner ${location} --out FOLDER`;

/** Why a vision-language model cannot read these features, if it cannot. */
function tokenFault(model: Partial<LanguageModel>, { visualTokens, encoder, dim }: Features): string | undefined {
  const { towerId, towerDim = dim } = model;
  if (!visualTokens) return 'these features have none';
  if ((encoder ?? towerId) !== towerId) return `these are from the tower ${encoder}`;
  return dim === towerDim ? undefined : `these are ${dim} wide, not ${towerDim}`;
}

/** Throws if `text` reads visual tokens, and the features have none, or those of another tower. */
export function expectTokensFor(text: TextEncoder, features: Features): void {
  const towerId = towerIdOf(text);
  const fault = towerId !== undefined && tokenFault(text, features);
  if (!fault) return;
  throw new VtgError(
    'MISMATCH',
    `the reasoner reads visual tokens from its own tower, ${towerId}, but ${fault}. ${extractAdvice(text.location)}`,
  );
}
