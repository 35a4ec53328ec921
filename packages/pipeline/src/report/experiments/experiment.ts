import type { RunHistory, StageHistory } from '@vtg/core/internal';

/** A run, and where it lies. */
export interface LocatedRun extends RunHistory {
  readonly folder: string;
  /** Whether `--overwrite` has begun a run that will take its place. */
  readonly isBeingReplaced: boolean;
}

/** A folder of `vtg train`: one run, or one for each of several seeds. */
export interface Experiment {
  readonly folder: string;
  /** At least one. */
  readonly runs: readonly LocatedRun[];
  /** The seeds that have not begun. */
  readonly waiting: readonly number[];
}

/** One stage of a run, if it has it. Without a number, the stage on queries. */
export const stageOf = ({ stages }: LocatedRun, number?: number): StageHistory | undefined =>
  stages.find(({ stage }) => stage === number);

/** A sentence for each part of an experiment whose result may still change. */
export function unfinishedParts({ folder, runs, waiting }: Experiment): string[] {
  return [
    ...runs.filter(({ hasEnded }) => !hasEnded).map((run) => `${run.folder} has not finished training.`),
    ...(waiting.length > 0 ? [`${folder} has no run yet for these seeds: ${waiting.join(', ')}.`] : []),
  ];
}

/** They say nothing of what was tried. */
const INCIDENTAL = /\.(seed|saveEvery)$/;

/** What a run was trained with, as text by key. `trainer` is always that of the stage on queries. */
export function settingsOf({ card, settings, stages }: LocatedRun): Map<string, string> {
  const trainers = stages.map(({ stage, settings }) => [stage ? `stage${stage}` : 'trainer', settings] as const);
  const sections = [['model', settings.model] as const, ['data', settings.data] as const, ...trainers];
  const options = sections.flatMap(([section, values = {}]) =>
    Object.entries(values).map(
      ([name, value]) => [`${section}.${name}`, typeof value === 'string' ? value : JSON.stringify(value)] as const,
    ),
  );
  return new Map([['model', card.kind], ['text', card.text.id], ...options.filter(([key]) => !INCIDENTAL.test(key))]);
}

/** The settings in which any of the runs differs from another, and their model's code if that does. */
export function differencesOf(runs: readonly LocatedRun[]): string[] {
  const varies = (values: readonly unknown[]): boolean => new Set(values).size > 1;
  const settings = runs.map(settingsOf);
  const keys = [...new Set(settings.flatMap((own) => [...own.keys()]))];
  return [
    ...keys.filter((key) => varies(settings.map((own) => own.get(key)))),
    ...(varies(runs.map(({ digests }) => digests.code)) ? ["the model's code"] : []),
  ];
}

/** The checkpoints that an experiment started from, each as the start of its digest. Seeds may have their own. */
export const initsOf = ({ runs }: Experiment): string[] => [
  ...new Set(runs.map(({ digests }) => digests.init?.slice(0, 8) ?? 'none')),
];
