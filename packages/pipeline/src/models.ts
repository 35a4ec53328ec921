import { type ModelDefinition, vslnet } from '@vtg/core';
import { f2g } from '@vtg/f2g';
import { emb, hero } from '@vtg/hero';

/** The models that `vtg --model` knows by name. Pass them to `loadModel`. */
export const builtInModels: readonly ModelDefinition[] = [vslnet, emb, hero, f2g];
