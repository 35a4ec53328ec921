import type { ModelDefinition } from '../contracts.js';

/** Whether a model needs a language model in place of a text encoder, when `options` replace its defaults. */
export function needsLanguageModel(definition: ModelDefinition, options: object = {}): boolean {
  return definition.needs?.({ ...definition.defaults, ...options }).text === 'language-model';
}
