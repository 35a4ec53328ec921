import type { ModelDefinition } from '../contracts.js';

/** Whether a model needs a language model in place of a text encoder, when `options` replace its defaults. */
export function needsLanguageModel(definition: ModelDefinition, options: object = {}): boolean {
  return definition.needs?.({ ...definition.defaults, ...options }).text === 'language-model';
}

/** The names of the presets that a language model brings, from the weakest. */
export function languagePresets(definition: ModelDefinition, readsVideo: boolean): string[] {
  const { languageModelPreset, videoLanguageModelPreset } = definition;
  return [languageModelPreset, readsVideo ? videoLanguageModelPreset : undefined].filter((name) => name !== undefined);
}
