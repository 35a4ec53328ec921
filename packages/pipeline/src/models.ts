import { type ModelDefinition, vslnet } from '@vtg/core';

/** The models that `vtg --model` knows by name. Pass them to `loadModel`. */
export const builtInModels: readonly ModelDefinition[] = [vslnet];
