import { existsSync, realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Checkpoint, ModelDefinition, Preset, TrainerState } from '@vtg/core';
import { notice } from '../annotation-files.js';
import { type RunFolder, type RunRecord, readCheckpoint } from './run-folder.js';
import { differences, flagLayers, readConfig, resolveSettings, type SettingFlags, type Settings } from './settings.js';
import { SCORES } from './splits.js';

export interface StartFlags extends SettingFlags {
  resume?: boolean;
  overwrite?: boolean;
  init?: string;
}

/** Where a run starts from, and with what settings. */
export interface Plan {
  readonly settings: Settings;
  /** Of the run that goes on. It has no state if it was stopped before its first save. */
  readonly record?: RunRecord;
  readonly state?: TrainerState;
  readonly init?: Checkpoint & { readonly path: string };
}

async function planResumption(
  folder: RunFolder,
  record: RunRecord,
  definition: ModelDefinition,
  layers: Preset[],
): Promise<Plan> {
  if (record.card.kind !== definition.kind)
    throw new Error(`${folder.path} trains the model ${record.card.kind}, not ${definition.kind}.`);
  const state = await folder.readState();
  const hasSettings = state !== undefined || existsSync(folder.file('settings'));
  const stored = resolveSettings(
    definition,
    hasSettings ? await readConfig(folder.file('settings'), definition) : layers,
  );
  const settings = resolveSettings(definition, [stored, ...layers]);
  const longer = settings.trainer.epochs > stored.trainer.epochs;
  const changed = differences(stored, settings).filter(
    ({ key }) => key !== 'trainer.saveEvery' && !(longer && key === 'trainer.epochs'),
  );
  if (changed.length > 0) {
    throw new Error(
      `${folder.path} cannot go on with other settings: ${changed.map(({ text }) => text).join('; ')}. Start a new run with --init.`,
    );
  }
  if (longer) notice(`The run now has ${settings.trainer.epochs} epochs, so the rest of its schedule is stretched.`);
  return { settings, record, state, init: !state && record.init ? await readCheckpoint(record.init) : undefined };
}

async function planStart(
  folder: RunFolder,
  flags: StartFlags,
  definition: ModelDefinition,
  layers: Preset[],
): Promise<Plan> {
  const occupant = folder.occupant();
  if (occupant && !flags.overwrite) {
    const ways = flags.resume ? 'It is no run that can go on' : 'Pass --resume to go on with that run';
    throw new Error(
      `${folder.path} already has a ${occupant}. ${ways}; --overwrite replaces it, or choose another --out.`,
    );
  }
  if (flags.resume) notice(`${folder.path} holds no run yet, so one is started.`);
  if (flags.init === undefined) return { settings: resolveSettings(definition, layers) };

  const init = await readCheckpoint(flags.init);
  if (occupant && dirname(realpathSync(init.path)) === realpathSync(folder.path)) {
    throw new Error('--init and --out are the same run, whose weights would be lost. Choose another --out.');
  }
  if (init.card.kind !== definition.kind)
    throw new Error(`${init.path} holds the model ${init.card.kind}, not ${definition.kind}.`);
  const { normalize, maxSteps, maxTokens, videoBlind, similarity = false } = init.card.preprocessing;
  const inherited = { model: init.card.options, data: { normalize, maxSteps, maxTokens, videoBlind, similarity } };
  return { settings: resolveSettings(definition, [inherited, ...layers]), init };
}

/** Decides, before anything is written, whether the flags start a run or go on with one. */
export async function planRun(folder: RunFolder, flags: StartFlags, definition: ModelDefinition): Promise<Plan> {
  const layers = await flagLayers(flags, definition);
  const record = flags.resume ? await folder.readRecord() : undefined;
  const plan = await (record
    ? planResumption(folder, record, definition, layers)
    : planStart(folder, flags, definition, layers));
  const { select } = plan.settings.trainer;
  if (!SCORES.includes(select))
    throw new Error(`trainer.select must be one of ${SCORES.join(', ')}, but is "${select}".`);
  return plan;
}
