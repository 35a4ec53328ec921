import { VtgError } from '@vtg/metrics';
import type { ModelDefinition, Preset } from '../contracts.js';
import { towerIdOf } from '../data/visual-tokens.js';
import { type Checkpoint, decodeCheckpoint } from '../model/checkpoint.js';
import { migrateCard, migrateCheckpoint, migrateTrainerState } from '../model/migrations.js';
import { languagePresets } from '../model/needs.js';
import type { TrainerState } from '../train/contracts.js';
import { expectWatchedScore } from '../train/selection.js';
import { trainerSettings } from '../train/settings.js';
import { naming } from '../validate.js';
import type { NeededInputs, Reporter, TrainModelOptions } from './contracts.js';
import type { RunRecord } from './record.js';
import type { SavedRun } from './saved-run.js';
import {
  differences,
  findPreset,
  parseSettings,
  resolveSettings,
  type Settings,
  stageNumbers,
  stageSettings,
} from './settings.js';

/** A checkpoint that a run starts from. */
export interface Init extends Checkpoint {
  /** For messages. */
  readonly name: string;
  readonly bytes: Uint8Array;
}

/** Where a run starts from, and with what settings. */
export interface Plan extends Pick<NeededInputs, 'needs'> {
  readonly settings: Settings;
  /** The numbers of the stages to run. A model without stages has one, with no number. */
  readonly stages: readonly (number | undefined)[];
  /** Of the run that goes on. It has a state for each stage that has been saved. */
  readonly record?: RunRecord;
  readonly states: readonly TrainerState[];
  readonly init?: Init;
}

type Start = Omit<Plan, 'needs'>;

const mismatch = (message: string): VtgError => new VtgError('MISMATCH', message);

/** Those asked for, or else those after the one that `init` comes from; after a whole model, the last alone. */
function chooseStages(definition: ModelDefinition, asked?: readonly number[], init?: Checkpoint): Plan['stages'] {
  const all = stageNumbers(definition);
  if (asked?.length === 0 || asked?.some((stage, at) => !all.includes(stage) || stage <= asked[at - 1])) {
    const known = all.length > 0 ? `the stages ${all.join(', ')}, in that order` : 'no stages';
    throw new VtgError('INVALID_ARGUMENT', `--stages ${asked}: the model ${definition.kind} has ${known}.`);
  }
  if (all.length === 0) return [undefined];
  return asked ?? all.slice(init ? (init.card.stage ?? -1) : 0);
}

/** A stage's number as a card has it: the stage on queries has none. */
export const earlyStage = (definition: ModelDefinition, stage?: number): number | undefined =>
  stage !== undefined && definition.stages?.[stage - 1] ? stage : undefined;

function readInit(name: string, bytes: Uint8Array, definition: ModelDefinition): Promise<Init> {
  const { kind } = definition;
  return naming(name, () => {
    const checkpoint = decodeCheckpoint(bytes);
    if (checkpoint.card.kind !== kind) throw mismatch(`it holds the model ${checkpoint.card.kind}, not ${kind}.`);
    return { ...migrateCheckpoint(definition, checkpoint), name, bytes };
  });
}

/** The settings that a run goes on with. Only those of its own stages must stay as they were. Epochs may rise, and patience change. */
function laterSettings(
  location: string,
  began: Settings,
  asked: Settings,
  { stages, states }: Pick<Plan, 'stages' | 'states'>,
): Settings {
  // A stage that a later one has built on stays as it ended.
  const ended = stages.slice(0, states.length - 1).map((stage) => [`stage${stage}`, stageSettings(began, stage)]);
  const used = ['model', 'data', ...stages.map((stage) => (stage ? `stage${stage}` : 'trainer'))];
  const changed = differences(began, asked).filter(
    ({ key, rose }) =>
      (used.includes(key.split('.')[0]) || key === 'trainer.seed') &&
      !/^(?:trainer|stage\d+)\.(?:saveEvery|patience)$/.test(key) &&
      !ended.some(([stage]) => key === `${stage}.epochs`) &&
      !(rose && /^(?:trainer|stage\d+)\.epochs$/.test(key)),
  );
  if (changed.length === 0) return { ...asked, ...Object.fromEntries(ended) };
  const listed = changed.map(({ text }) => text).join('; ');
  throw mismatch(`${location} cannot go on with other settings: ${listed}. Start a new run with --init.`);
}

/** A saved run, brought up to the definition's version. Gives `undefined` if none has got as far as saving a state. */
async function readRun(
  saved: SavedRun,
  definition: ModelDefinition,
): Promise<(Required<Pick<Plan, 'record' | 'stages' | 'states'>> & { inFile: Preset }) | undefined> {
  const record = await saved.readRecord();
  if (!record) return undefined;
  const { kind, version } = record.card;
  if (kind !== definition.kind) throw mismatch(`${saved.location} trains the model ${kind}, not ${definition.kind}.`);
  const stages = chooseStages(definition, record.stages);
  const numbers = stages.map((stage) => earlyStage(definition, stage));
  const stored = await saved.readStates(numbers);
  if (stored.length === 0) return undefined;
  if (version === definition.version)
    return { record, stages, states: stored, inFile: await saved.readSettings(definition, record) };

  // A new version is other code by design, and its options replace those that were saved.
  const card = await naming(saved.location, () => migrateCard(definition, record.card));
  const model = card.options;
  const settings = record.settings && { ...record.settings, model };
  const migrated = { ...record, card, settings, digests: { ...record.digests, code: undefined } };
  const states = stored.map((state, at) => migrateTrainerState(definition, state, { version, stage: numbers[at] }));
  return { record: migrated, stages, states, inFile: await saved.readSettings(definition, migrated, { model }) };
}

async function planResumption(
  saved: SavedRun,
  options: TrainModelOptions,
  report: Reporter,
): Promise<Start | undefined> {
  const { definition, stages: asked, preset = [] } = options;
  const layers = layersOf(options, [preset].flat());
  const found = await readRun(saved, definition);
  if (!found) return undefined;
  const { location } = saved;
  const { record, stages, states, inFile } = found;
  if (asked && `${chooseStages(definition, asked)}` !== `${stages}`)
    throw mismatch(`${location} runs the stages ${stages}, not ${asked}. Start a new run with --init.`);
  // A trainer setting that is newer than the run had its general default then, whatever the model now prefers.
  const general = { trainer: { ...trainerSettings() } };
  const began = await naming(location, () => resolveSettings(definition, [general, record.settings ?? inFile]));
  const wanted = resolveSettings(definition, [began, inFile, ...layers]);
  const settings = laterSettings(location, began, wanted, { stages, states });
  const current = stages[states.length - 1];
  const { epochs } = stageSettings(settings, current);
  if (epochs > stageSettings(began, current).epochs) {
    const what = current ? `Stage ${current}` : 'The run';
    report.notice(`${what} now has ${epochs} epochs, so the rest of its schedule is stretched.`);
  }
  const file = states.length < stages.length ? record.init : undefined;
  const init = file ? await readInit(saved.files.locate(file), await saved.readInit(file), definition) : undefined;
  return { settings, stages, record, states, init };
}

/** The presets of these names, and then the options' settings, from the weakest. */
function layersOf({ definition, settings = [] }: TrainModelOptions, presets: readonly string[]): Preset[] {
  return [
    ...presets.map((name) => findPreset(definition, name)),
    ...[settings].flat().map((layer) => parseSettings(definition, layer)),
  ];
}

/** The names of a new run's presets. A language model brings its own. */
function startingPresets({ definition, inputs, preset = [] }: TrainModelOptions): string[] {
  const text = typeof inputs === 'function' ? undefined : inputs.text;
  const implied = text && 'chat' in text ? languagePresets(definition, towerIdOf(text) !== undefined) : [];
  return [implied, preset].flat();
}

async function planStart(options: TrainModelOptions): Promise<Start> {
  const { definition, stages, init: bytes, names } = options;
  const presets = startingPresets(options);
  if (!bytes) {
    const settings = resolveSettings(definition, layersOf(options, presets));
    return { settings, stages: chooseStages(definition, stages), states: [] };
  }
  const init = await readInit(names?.init ?? 'init', bytes, definition);
  const isWhole = init.card.stage === undefined;
  const { normalize, maxSteps, maxTokens, videoBlind, similarity = false } = init.card.preprocessing;
  const data = { normalize, maxSteps, maxTokens, videoBlind, ...(isWhole && { similarity }) };
  // A whole model has its reasoner already, so its options outweigh the defaults that a language model brings.
  const outweighed = presets.filter((name) => isWhole && languagePresets(definition, true).includes(name));
  const others = presets.filter((name) => !outweighed.includes(name));
  const settings = resolveSettings(definition, [
    ...outweighed.map((name) => findPreset(definition, name)),
    { model: init.card.options, data },
    ...layersOf(options, others),
  ]);
  return { settings, stages: chooseStages(definition, stages, init), states: [], init };
}

/** Decides, before anything is written, whether the options start a run or go on with one. */
export async function planRun(
  options: TrainModelOptions,
  saved: SavedRun | undefined,
  report: Reporter,
): Promise<Plan> {
  const { definition } = options;
  const plan = (saved && (await planResumption(saved, options, report))) ?? (await planStart(options));
  if (earlyStage(definition, plan.stages.at(-1)) === undefined)
    expectWatchedScore(stageSettings(plan.settings, plan.stages.at(-1)), true);
  const wanted = plan.stages.map((stage) => definition.stages?.[(stage ?? 0) - 1]?.needs ?? 'queries');
  return { ...plan, needs: (['queries', 'spans'] as const).find((needs) => wanted.includes(needs)) ?? 'videos' };
}
