import { existsSync, realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Checkpoint, ModelDefinition, Preset, TrainerState } from '@vtg/core';
import { readCheckpoint } from '../../node/checkpoint-file.js';
import { notice } from '../annotation-files.js';
import type { RunFolder, RunRecord } from './run-folder.js';
import {
  differences,
  flagLayers,
  readConfig,
  resolveSettings,
  type SettingFlags,
  type Settings,
  stageNumbers,
  stageSettings,
} from './settings.js';
import { type Needs, SCORES } from './splits.js';

export interface StartFlags extends SettingFlags {
  resume?: boolean;
  overwrite?: boolean;
  init?: string;
  stages?: number[];
}

/** Where a run starts from, and with what settings. */
export interface Plan {
  readonly settings: Settings;
  /** The numbers of the stages to run. A model without stages has one, with no number. */
  readonly stages: readonly (number | undefined)[];
  readonly needs: Needs;
  /** Of the run that goes on. It has a state for each stage that has been saved. */
  readonly record?: RunRecord;
  readonly states: readonly TrainerState[];
  readonly init?: Checkpoint & { readonly path: string };
}

type Start = Omit<Plan, 'needs'>;

/** `--stages`, or else those after the one that `--init` comes from; after a whole model, the last alone. */
function chooseStages(definition: ModelDefinition, asked?: readonly number[], init?: Checkpoint): Plan['stages'] {
  const all = stageNumbers(definition);
  if (asked?.some((stage) => !all.includes(stage))) {
    const known = all.length > 0 ? `the stages ${all.join(', ')}` : 'no stages';
    throw new Error(`--stages ${asked}: the model ${definition.kind} has ${known}.`);
  }
  if (all.length === 0) return [undefined];
  return asked ?? all.slice(init ? (init.card.stage ?? -1) : 0);
}

/** The part of a stage's number that names its state file: the stage on queries has none. */
const earlyStage = (definition: ModelDefinition, stage?: number): number | undefined =>
  stage !== undefined && definition.stages?.[stage - 1] ? stage : undefined;

async function planResumption(
  folder: RunFolder,
  record: RunRecord,
  flags: StartFlags,
  definition: ModelDefinition,
  layers: Preset[],
): Promise<Start> {
  if (record.card.kind !== definition.kind)
    throw new Error(`${folder.path} trains the model ${record.card.kind}, not ${definition.kind}.`);
  const stages = chooseStages(definition, record.stages);
  if (flags.stages && `${chooseStages(definition, flags.stages)}` !== `${stages}`)
    throw new Error(`${folder.path} runs the stages ${stages}, not ${flags.stages}. Start a new run with --init.`);
  const states = await folder.readStates(stages.map((stage) => earlyStage(definition, stage)));
  const hasSettings = states.length > 0 || existsSync(folder.file('settings'));
  const stored = resolveSettings(
    definition,
    hasSettings ? await readConfig(folder.file('settings'), definition) : layers,
  );
  const settings = resolveSettings(definition, [stored, ...layers]);
  // A stage that a later one has built on stays as it ended.
  const ended = stages
    .slice(0, Math.max(states.length - 1, 0))
    .map((stage) => [`stage${stage}`, stageSettings(stored, stage)]);
  // Only what the stages of this run use must stay as it was.
  const used = ['model', 'data', ...stages.map((stage) => (stage ? `stage${stage}` : 'trainer'))];
  const changed = differences(stored, settings).filter(
    ({ key, rose }) =>
      (used.includes(key.split('.')[0]) || key === 'trainer.seed') &&
      !/^(?:trainer|stage\d+)\.saveEvery$/.test(key) &&
      !ended.some(([stage]) => key === `${stage}.epochs`) &&
      !(rose && /^(?:trainer|stage\d+)\.epochs$/.test(key)),
  );
  if (changed.length > 0) {
    throw new Error(
      `${folder.path} cannot go on with other settings: ${changed.map(({ text }) => text).join('; ')}. Start a new run with --init.`,
    );
  }
  const current = stages[Math.max(states.length - 1, 0)];
  const { epochs } = stageSettings(settings, current);
  if (epochs > stageSettings(stored, current).epochs)
    notice(
      `${current ? `Stage ${current}` : 'The run'} now has ${epochs} epochs, so the rest of its schedule is stretched.`,
    );
  const init = states.length < stages.length && record.init ? await readCheckpoint(record.init) : undefined;
  return { settings: { ...settings, ...Object.fromEntries(ended) }, stages, record, states, init };
}

async function planStart(
  folder: RunFolder,
  flags: StartFlags,
  definition: ModelDefinition,
  layers: Preset[],
): Promise<Start> {
  const occupant = folder.occupant();
  if (occupant && !flags.overwrite) {
    const ways = flags.resume ? 'It is no run that can go on' : 'Pass --resume to go on with that run';
    throw new Error(
      `${folder.path} already has a ${occupant}. ${ways}; --overwrite replaces it, or choose another --out.`,
    );
  }
  if (flags.resume) notice(`${folder.path} holds no run yet, so one is started.`);
  if (flags.init === undefined)
    return {
      settings: resolveSettings(definition, layers),
      stages: chooseStages(definition, flags.stages),
      states: [],
    };

  const init = await readCheckpoint(flags.init);
  if (occupant && dirname(realpathSync(init.path)) === realpathSync(folder.path)) {
    throw new Error('--init and --out are the same run, whose weights would be lost. Choose another --out.');
  }
  if (init.card.kind !== definition.kind)
    throw new Error(`${init.path} holds the model ${init.card.kind}, not ${definition.kind}.`);
  const { normalize, maxSteps, maxTokens, videoBlind, similarity = false } = init.card.preprocessing;
  const data = { normalize, maxSteps, maxTokens, videoBlind, ...(init.card.stage === undefined && { similarity }) };
  const settings = resolveSettings(definition, [{ model: init.card.options, data }, ...layers]);
  return { settings, stages: chooseStages(definition, flags.stages, init), states: [], init };
}

/** Decides, before anything is written, whether the flags start a run or go on with one. */
export async function planRun(folder: RunFolder, flags: StartFlags, definition: ModelDefinition): Promise<Plan> {
  const layers = await flagLayers(flags, definition);
  const record = flags.resume ? await folder.readRecord() : undefined;
  const plan = await (record
    ? planResumption(folder, record, flags, definition, layers)
    : planStart(folder, flags, definition, layers));
  const { select } = stageSettings(plan.settings, stageNumbers(definition).at(-1));
  const choices = [...SCORES, 'last'];
  if (!choices.includes(select))
    throw new Error(`trainer.select must be one of ${choices.join(', ')}, but is "${select}".`);
  const wanted = plan.stages.map((stage) => definition.stages?.[(stage ?? 0) - 1]?.needs ?? 'queries');
  return { ...plan, needs: (['queries', 'spans'] as const).find((needs) => wanted.includes(needs)) ?? 'videos' };
}
