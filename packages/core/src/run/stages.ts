import { VtgError } from '@vtg/metrics';
import type { ModelDefinition, Stage, VideoBatch } from '../contracts.js';
import { groundingData, videoData } from '../data/batches.js';
import { type Sources, type VideoExample, videoExamples } from '../data/examples.js';
import type { Model } from '../model/model.js';
import type { Module } from '../nn/module.js';
import { Rng } from '../ops/rng.js';
import { disposeAll } from '../ops/tidy.js';
import type { Ranks } from '../ranks/ranks.js';
import type { TrainingData, Weights } from '../train/contracts.js';
import type { TrainerSettings } from '../train/settings.js';
import type { TrainOptions } from '../train/train.js';
import type { Plan } from './plan.js';
import { scoreModel } from './scores.js';
import { resolveSettings, type Settings, stageSettings } from './settings.js';
import type { Splits } from './splits.js';

/** One stage of a run, ready for the trainer. A model without stages has one, with no number. */
export interface StageRun extends Required<Pick<TrainOptions<VideoBatch>, 'model' | 'data'>> {
  readonly number?: number;
  /** Whether it is the one on queries, after which the model can answer. */
  readonly isFinal: boolean;
  /** What it trains on, for people. */
  readonly summary: string;
  readonly settings: TrainerSettings;
  readonly validate?: () => Promise<Record<string, number>>;
  /** Of the stage's weights, those that belong to the network, under its names for them. */
  networkWeights(weights: Weights): Weights;
}

interface Context {
  readonly definition: ModelDefinition;
  readonly model: Model;
  readonly sources: Sources;
  readonly splits: Splits;
  readonly settings: Settings;
  readonly ranks?: Ranks;
}

/** A stage on videos has no score to choose an epoch by. */
export const KEEP_LAST = { select: 'last', patience: 0 };

const holds = (module: Module, prefix: string): boolean =>
  Object.keys(module.parameters()).some((path) => `${path}.`.startsWith(`${prefix}.`));

async function* loaded<B>(data: TrainingData<B>): AsyncGenerator<B> {
  for (const planned of data.epoch(new Rng(0))) {
    const batch = await planned.load();
    try {
      yield batch;
    } finally {
      disposeAll(batch);
    }
  }
}

function stageOnVideos(stage: Stage, number: number, context: Context): StageRun {
  const { definition, model, sources, splits, settings } = context;
  const { card, network } = model;
  const trainer = { ...stageSettings(settings, number), ...KEEP_LAST };
  const inputs = { videoDim: card.video.dim, textDim: card.text.dim, seed: trainer.seed };
  const part = stage.create(network, { ...definition.defaults, ...card.options, ...inputs });
  const batches = (examples: readonly VideoExample[], crop: number): TrainingData<VideoBatch> =>
    videoData({
      examples: videoExamples(examples).map((video) => (stage.needs === 'spans' ? video : { ...video, spans: [] })),
      features: sources.features,
      preprocessing: { ...card.preprocessing, tokenGrid: undefined },
      batchSize: settings.data.batchSize,
      crop,
    });
  const names = new Map(Object.entries(network.parameters()).map(([path, variable]) => [variable, path]));
  const shared = Object.entries(part.parameters()).filter(([, variable]) => names.has(variable));
  const validate = part.validate?.bind(part);
  return {
    number,
    isFinal: false,
    summary: `${stage.name}, on ${videoExamples(splits.training).length} videos`,
    model: part,
    settings: trainer,
    data: batches(splits.training, settings.data.crop),
    validate: validate && (() => validate(loaded(batches(splits.validation, 0)))),
    networkWeights: (weights) =>
      Object.fromEntries(shared.map(([path, variable]) => [names.get(variable), weights[path]])),
  };
}

function stageOnQueries(number: number | undefined, { model, sources, splits, settings, ranks }: Context): StageRun {
  const { batchSize, crop, byVideo } = settings.data;
  const { preprocessing } = model.card;
  const trainer = stageSettings(settings, number);
  const heldOut = groundingData({ ...sources, examples: splits.validation, preprocessing, batchSize, crop: 0 });
  return {
    number,
    isFinal: true,
    summary: `grounding, on ${splits.training.length} queries`,
    model: model.network,
    settings: trainer,
    data: groundingData({ ...sources, examples: splits.training, preprocessing, batchSize, crop, byVideo }),
    validate: () =>
      scoreModel(model, {
        examples: splits.validation,
        features: sources.features,
        batches: loaded(heldOut),
        select: trainer.select,
        ranks,
      }),
    networkWeights: (weights) => weights,
  };
}

/**
 * A path in `freeze` or `groups` applies in the stages that have it. One that nothing has is refused before any trains,
 * unless the definition itself names it: an option may have switched that part off.
 */
function withOwnPaths(run: StageRun, modules: readonly Module[], definition: ModelDefinition): StageRun {
  const usual = stageSettings(resolveSettings(definition, []), run.number).groups.flatMap(({ paths }) => paths);
  const own = (setting: string, paths: readonly string[]): string[] => {
    const stray = paths.find((path) => !usual.includes(path) && !modules.some((module) => holds(module, path)));
    if (stray !== undefined)
      throw new VtgError(
        'INVALID_ARGUMENT',
        `The setting ${setting} names "${stray}", but no parameter lies under it.`,
      );
    return paths.filter((path) => holds(run.model, path));
  };
  const groups = run.settings.groups.map((group) => ({ ...group, paths: own('groups', group.paths) }));
  const freeze = own('freeze', run.settings.freeze);
  return { ...run, settings: { ...run.settings, freeze, groups: groups.filter(({ paths }) => paths.length > 0) } };
}

/** The stages that a plan names, in order. Disposing them frees the parts that they added to the network. */
export function prepareStages(plan: Plan, given: Omit<Context, 'settings'>): { runs: StageRun[] } & Disposable {
  const context = { ...given, settings: plan.settings };
  const runs: StageRun[] = [];
  const dispose = (): void => {
    for (const { model, isFinal } of runs) if (!isFinal) model.dispose();
  };
  try {
    for (const number of plan.stages) {
      const stage = number === undefined ? undefined : given.definition.stages?.[number - 1];
      runs.push(stage ? stageOnVideos(stage, number as number, context) : stageOnQueries(number, context));
    }
    const modules = [given.model.network, ...runs.map(({ model }) => model)];
    return { runs: runs.map((run) => withOwnPaths(run, modules, given.definition)), [Symbol.dispose]: dispose };
  } catch (error) {
    dispose();
    throw error;
  }
}
