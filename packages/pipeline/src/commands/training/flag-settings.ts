import type { ModelDefinition, Preset, TrainModelOptions } from '@vtg/core';
import { languagePresets, naming, parseSettings } from '@vtg/core/internal';
import { VtgError } from '@vtg/metrics';
import { parse } from 'yaml';
import { readsVideo } from '../../encoders/node/language-model.js';
import { locateText } from '../../encoders/node/open.js';
import { parseFile } from '../annotation-files.js';

export interface SettingFlags {
  reasoner?: string;
  preset?: string;
  config?: string;
  set?: string[];
  epochs?: number;
  seed?: number;
  videoBlind?: boolean;
}

function parseYaml(text: string): unknown {
  try {
    return parse(text);
  } catch (cause) {
    // The message goes on with a drawing of the line.
    throw new VtgError('INVALID_ARGUMENT', (cause as Error).message.split(':\n')[0], { cause });
  }
}

function parseAssignment(text: string): object {
  const [, key, value] = /^\s*([^=]+?)\s*=(.+)$/s.exec(text) ?? [];
  if (!key) throw new VtgError('INVALID_ARGUMENT', 'it must be key=value.');
  return { [key]: parseYaml(value) };
}

async function impliedPresets(reasoner: string | undefined, definition: ModelDefinition): Promise<string[]> {
  if (reasoner === undefined) return [];
  // Any warning comes again when the model is opened.
  const isVideo =
    definition.videoLanguageModelPreset !== undefined && (await readsVideo(locateText(reasoner), { onWarning() {} }));
  return languagePresets(definition, isVideo);
}

/**
 * What the flags set, from the weakest: what `--reasoner` implies, the preset, the config file, each `--set`, the short flags.
 *
 * @param goesOn - Whether the run has its settings already. `--reasoner` then only says where the language model is.
 */
export async function settingsOf(
  { reasoner, preset, config, set = [], epochs, seed, videoBlind }: SettingFlags,
  definition: ModelDefinition,
  goesOn = false,
): Promise<Pick<TrainModelOptions, 'preset' | 'settings'>> {
  const { kind, languageModelPreset } = definition;
  if (reasoner !== undefined && languageModelPreset === undefined)
    throw new VtgError('INVALID_ARGUMENT', `The model ${kind} takes no --reasoner.`);
  const layer = (origin: string, read: () => unknown): Promise<Preset> =>
    naming(origin, () => parseSettings(definition, read()), 'INVALID_ARGUMENT');
  const settings: Preset[] = [];
  if (config !== undefined) {
    const text = await parseFile(config, String);
    settings.push(await layer(config, () => parseYaml(text) ?? {}));
  }
  for (const text of set) settings.push(await layer(`--set ${text}`, () => parseAssignment(text)));
  return {
    preset: [...(goesOn ? [] : await impliedPresets(reasoner, definition)), preset].filter(
      (name) => name !== undefined,
    ),
    settings: [...settings, { trainer: { epochs, seed }, data: { videoBlind } }],
  };
}

/** The seed that {@link settingsOf} gave, whether it came from `--seed`, `--set` or the config file. */
export function seedOf({ settings = [] }: Pick<TrainModelOptions, 'settings'>): number {
  const seeds = [settings].flat().map(({ trainer }) => trainer?.seed);
  return Number(seeds.findLast((seed) => seed !== undefined) ?? 0);
}
