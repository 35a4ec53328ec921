import { type ModelDefinition, vslnet } from '@vtg/core';
import { emb, hero } from '@vtg/hero';

/** The models that `vtg --model` knows by name. Pass them to `loadModel`. */
export const builtInModels: readonly ModelDefinition[] = [vslnet, emb, hero];
