import {
  type DataSettings,
  dataSettings,
  type ModelDefinition,
  modelOptions,
  type Preset,
  type TrainerSettings,
  trainerSettings,
} from '@vtg/core';
import { parse } from 'yaml';
import { z } from 'zod';
import { parseFile } from '../annotation-files.js';

export const SETTINGS_VERSION = 1;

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

/** The numbers of all of a model's stages, the one on queries last. A model without stages has none. */
export function stageNumbers({ stages = [] }: ModelDefinition): number[] {
  return stages.length > 0 ? Array.from({ length: stages.length + 1 }, (_, at) => at + 1) : [];
}

export const stageSettings = (settings: Settings, stage?: number): TrainerSettings =>
  stage === undefined ? settings.trainer : settings[`stage${stage}`];

export interface SettingFlags {
  reasoner?: string;
  preset?: string;
  config?: string;
  set?: string[];
  epochs?: number;
  seed?: number;
  videoBlind?: boolean;
}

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

/** The layer that sets one key: `section.option`, or an option's name alone if only one section has it, stages apart. */
function assign(defaults: Settings, key: string, value: unknown): Preset {
  const known = sectionsOf(defaults).flatMap((section) =>
    Object.keys(defaults[section]).map((name) => ({ section, name, key: `${section}.${name}` })),
  );
  const matches = known.filter((option) => option.key === key || (option.name === key && !isStage(option.section)));
  if (matches.length === 1) return { [matches[0].section]: { [matches[0].name]: value } };
  const keys = (options: typeof known): string => options.map((option) => option.key).join(', ');
  if (matches.length > 1) throw new Error(`the setting "${key}" may mean any of ${keys(matches)}.`);
  const near = known.filter(({ section }) => key.startsWith(`${section}.`));
  throw new Error(
    `unknown setting "${key}". The settings are: ${keys(near.length > 0 ? near : known.filter(({ section }) => !isStage(section)))}.`,
  );
}

function within<T>(where: string, work: () => T): T {
  try {
    return work();
  } catch (cause) {
    // A YAML error goes on with a drawing of the line.
    throw new Error(`${where}: ${(cause as Error).message.split(':\n')[0]}`, { cause });
  }
}

/** Checks the values of layers while it is still known where they came from. */
function checked(definition: ModelDefinition, layers: Preset[]): Preset[] {
  resolveSettings(definition, layers);
  return layers;
}

function parseConfig(text: string, defaults: Settings): Preset[] {
  const sections: string[] = sectionsOf(defaults);
  const mapping = z.record(z.string(), z.unknown());
  const file = mapping.safeParse(parse(text) ?? {});
  if (!file.success) throw new Error(`it must hold the sections ${sections.join(', ')}, each with keys and values.`);
  const { version = SETTINGS_VERSION, ...entries } = file.data;
  if (version !== SETTINGS_VERSION)
    throw new Error(`it has version ${version}, and this vtg reads ${SETTINGS_VERSION}.`);
  // Within a file, a stage's own settings win over the trainer's, wherever they stand.
  const ordered = Object.entries(entries).sort(([a], [b]) => Number(isStage(a)) - Number(isStage(b)));
  return ordered.flatMap(([key, value]) => {
    if (!sections.includes(key)) return assign(defaults, key, value);
    const section = mapping.safeParse(value ?? {});
    if (!section.success) throw new Error(`the section ${key} must hold keys and values.`);
    return Object.entries(section.data).map(([name, inner]) => assign(defaults, `${key}.${name}`, inner));
  });
}

/** The layers in a YAML or JSON file, such as a run's own `settings.json`. */
export function readConfig(path: string, definition: ModelDefinition): Promise<Preset[]> {
  const defaults = resolveSettings(definition, []);
  return parseFile(path, (text) => within(path, () => checked(definition, parseConfig(text, defaults))));
}

/** The layers that flags give, from the weakest: what `--reasoner` implies, the preset, the config file, each `--set`, the short flags. */
export async function flagLayers(flags: SettingFlags, definition: ModelDefinition): Promise<Preset[]> {
  const { preset, config, set = [], epochs, seed, videoBlind } = flags;
  const { presets = {}, languageModelPreset } = definition;
  if (preset !== undefined && !Object.hasOwn(presets, preset)) {
    throw new Error(
      `The model ${definition.kind} has no preset "${preset}". It has: ${Object.keys(presets).join(', ') || 'none'}.`,
    );
  }
  const languagePreset = languageModelPreset === undefined ? undefined : presets[languageModelPreset];
  if (flags.reasoner !== undefined && !languagePreset)
    throw new Error(`The model ${definition.kind} takes no --reasoner.`);
  const defaults = resolveSettings(definition, []);
  const assignment = (text: string): Preset => {
    const [, key, value] = /^\s*([^=]+?)\s*=(.+)$/s.exec(text) ?? [];
    if (!key) throw new Error('it must be key=value.');
    return assign(defaults, key, parse(value));
  };
  const short = Object.entries({ 'trainer.epochs': epochs, 'trainer.seed': seed, 'data.videoBlind': videoBlind });
  return [
    ...(flags.reasoner !== undefined && languagePreset ? [languagePreset] : []),
    ...(preset === undefined ? [] : [presets[preset]]),
    ...(config === undefined ? [] : await readConfig(config, definition)),
    ...set.flatMap((text) => within(`--set ${text}`, () => checked(definition, [assignment(text)]))),
    ...short.flatMap(([key, value]) => (value === undefined ? [] : assign(defaults, key, value))),
  ];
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
