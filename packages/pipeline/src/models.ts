import { type ModelDefinition, vslnet } from '@vtg/core';
import { type F2GExtras, f2g } from '@vtg/f2g';
import { emb, hero } from '@vtg/hero';
import type { Moment } from '@vtg/metrics';
import { momentDetr } from './moment-detr.js';

/** What any model may add to `find`: F2G's options, which the others ignore, and F2G's fields, which they leave out. */
export interface BuiltInExtras {
  readonly options: F2GExtras['options'];
  readonly found: Partial<F2GExtras['found']>;
}

/** The models that `vtg --model` knows by name. Pass them to `loadModel`. */
export const builtInModels: readonly ModelDefinition<object, Moment, BuiltInExtras>[] = [
  vslnet,
  emb,
  hero,
  f2g,
  momentDetr,
];

/** Whether `--model` names a built-in model, and not a file. */
export const isBuiltInModel = (name: string): boolean => builtInModels.some(({ kind }) => kind === name.toLowerCase());
