import { VtgError } from '@vtg/metrics';
import { z } from 'zod';
import type { ModelDefinition, Preset } from '../contracts.js';
import { type DataSettings, dataSettings } from '../data/settings.js';
import { unchanged } from '../io/migrate.js';
import { decodeVersionedJson } from '../io/versioned-json.js';
import { modelOptions } from '../model/card.js';
import { type TrainerSettings, trainerSettings } from '../train/settings.js';

export const SETTINGS_VERSION = 2;

type Section = Exclude<keyof Settings, number>;

/** Every option of a run. */
export interface Settings {
  readonly model: Record<string, unknown>;
  readonly data: DataSettings;
  readonly trainer: TrainerSettings;
  /** For a model with stages, the trainer's settings in each. */
  readonly [stage: `stage${number}`]: TrainerSettings;
}

const sectionsOf = (settings: Settings): Section[] => Object.keys(settings) as Section[];
const isStage = (section: string): boolean => section.startsWith('stage');
const invalid = (message: string): VtgError => new VtgError('INVALID_ARGUMENT', message);

/** The numbers of all of a model's stages, the one on queries last. A model without stages has none. */
export function stageNumbers({ stages = [] }: ModelDefinition): number[] {
  return stages.length > 0 ? Array.from({ length: stages.length + 1 }, (_, at) => at + 1) : [];
}

export const stageSettings = (settings: Settings, stage?: number): TrainerSettings =>
  stage === undefined ? settings.trainer : settings[`stage${stage}`];

/** Merges layers of settings, of which a later one wins, over the defaults, and checks the result. */
export function resolveSettings(definition: ModelDefinition, layers: readonly (Preset | Settings)[]): Settings {
  const all: typeof layers = [definition.settings ?? {}, ...layers];
  const merged = (...sections: Section[]): Record<string, unknown> =>
    Object.fromEntries(all.flatMap((layer) => sections.flatMap((section) => Object.entries(layer[section] ?? {}))));
  const stages = stageNumbers(definition).map((number) => `stage${number}` as const);
  return {
    model: modelOptions(definition, merged('model')),
    data: dataSettings(merged('data')),
    trainer: trainerSettings(merged('trainer')),
    ...Object.fromEntries(stages.map((stage) => [stage, trainerSettings(merged('trainer', stage))])),
  };
}

/** The option that a key means: `section.option`, or an option's name alone if only one section has it, stages apart. */
function findOption(defaults: Settings, key: string): { section: Section; name: string } {
  const known = sectionsOf(defaults).flatMap((section) =>
    Object.keys(defaults[section]).map((name) => ({ section, name, key: `${section}.${name}` })),
  );
  const matches = known.filter((option) => option.key === key || (option.name === key && !isStage(option.section)));
  if (matches.length === 1) return matches[0];
  const keys = (options: typeof known): string => options.map((option) => option.key).join(', ');
  if (matches.length > 1) throw invalid(`the setting "${key}" may mean any of ${keys(matches)}.`);
  const near = known.filter(({ section }) => key.startsWith(`${section}.`));
  throw invalid(
    `unknown setting "${key}". The settings are: ${keys(near.length > 0 ? near : known.filter(({ section }) => !isStage(section)))}.`,
  );
}

const mapping = z.record(z.string(), z.unknown());
// Version 2 adds `patience`.
const FORMAT = { name: 'file of settings', version: SETTINGS_VERSION, schema: mapping, migrations: { 1: unchanged } };

/**
 * Checks settings as a config file holds them, and sorts them into sections. Beside whole sections, a key may be
 * `section.option`, or an option's name alone. A value of `undefined` sets nothing.
 */
export function parseSettings(definition: ModelDefinition, given: unknown): Preset {
  const defaults = resolveSettings(definition, []);
  const sections: string[] = sectionsOf(defaults);
  if (!mapping.safeParse(given).success)
    throw invalid(`it must hold the sections ${sections.join(', ')}, each with keys and values.`);
  const entries = decodeVersionedJson(FORMAT, { version: 1, ...(given as object) }, 'INVALID_ARGUMENT');
  const assignments = Object.entries(entries).flatMap(([key, value]): [string, unknown][] => {
    if (!sections.includes(key)) return [[key, value]];
    if (!mapping.safeParse(value ?? {}).success) throw invalid(`the section ${key} must hold keys and values.`);
    return Object.entries(value ?? {}).map(([name, inner]) => [`${key}.${name}`, inner]);
  });
  const layer: Partial<Record<Section, Record<string, unknown>>> = {};
  for (const [key, value] of assignments) {
    const { section, name } = findOption(defaults, key);
    if (value !== undefined) layer[section] = { ...layer[section], [name]: value };
  }
  resolveSettings(definition, [layer]);
  return layer;
}

export function findPreset({ kind, presets = {} }: ModelDefinition, name: string): Preset {
  if (Object.hasOwn(presets, name)) return presets[name];
  throw invalid(`The model ${kind} has no preset "${name}". It has: ${Object.keys(presets).join(', ') || 'none'}.`);
}

/** The keys whose values differ, each with both values. */
export function differences(before: Settings, after: Settings): { key: string; text: string; rose: boolean }[] {
  return sectionsOf(after).flatMap((section) =>
    Object.entries(after[section]).flatMap(([name, value]) => {
      const [was, is] = [(before[section] as Record<string, unknown>)[name], value].map((x) => JSON.stringify(x));
      const key = `${section}.${name}`;
      return was === is ? [] : [{ key, text: `${key} was ${was}, and is now ${is}`, rose: Number(is) > Number(was) }];
    }),
  );
}
