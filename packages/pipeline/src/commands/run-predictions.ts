import { sha256 } from '@vtg/core/internal';
import { type Prediction, parsePredictions, VtgError } from '@vtg/metrics';
import { isBuiltInModel } from '../models.js';
import { readExperiment } from '../node/read-experiment.js';
import { type LocatedRun, unfinishedParts } from '../report/experiments/experiment.js';
import { type AnnotationOptions, notice } from './annotation-files.js';
import { findDefinition, readModelCode } from './definitions.js';
import { predict } from './predict.js';
import { toLine } from './prediction-lines.js';
import { recallFlags } from './training/saved-flags.js';

/** The flags of `vtg compare` that say how runs answer. */
export interface RunPredictionFlags extends AnnotationOptions {
  truth: string[];
  features?: string[];
  model?: string[];
}

/** As `vtg predict` has them. */
const DEFAULTS = { top: 10, overlap: 0.5, backend: 'auto' } as const;

/** Which of the files of `--model` defines a run's model. Variants of a head may share a kind, so its code decides first. */
async function modelFileOf(
  { folder, card, digests }: LocatedRun,
  files: readonly string[],
): Promise<string | undefined> {
  if (digests.code === undefined && isBuiltInModel(card.kind)) return undefined;
  const ofKind: string[] = [];
  for (const file of files) {
    if ((await sha256([(await readModelCode(file)) ?? ''])) === digests.code) return file;
    if ((await findDefinition(file)).kind === card.kind) ofKind.push(file);
  }
  if (ofKind.length === 1) return ofKind[0];
  throw new VtgError(
    'INVALID_ARGUMENT',
    ofKind.length === 0
      ? `${folder} holds a model of your own, of the kind "${card.kind}". Give the file that defines it with --model.`
      : `${ofKind.join(' and ')} define a model of the kind "${card.kind}", and none is as it was when ${folder} was trained. Give only one, or compare the files of vtg predict.`,
  );
}

/** An error of `predict` may ask for a flag that `compare` lacks. */
function withRemedy(error: unknown): never {
  if (!(error instanceof VtgError && /--(?:text|reasoner|step|array)\b/.test(error.message))) throw error;
  const remedy = 'Only vtg predict has that flag, so run it first, and compare its files.';
  throw new VtgError(error.code, `${error.message} ${remedy}`, { cause: error });
}

async function predictWith(run: LocatedRun, flags: RunPredictionFlags): Promise<Prediction[]> {
  const { folder } = run;
  const saved = (await recallFlags(folder))?.flags;
  const { features = saved?.features, durations = saved?.durations, annotators } = flags;
  if (!features)
    throw new VtgError('NOT_FOUND', `The features of ${folder} cannot be found. Give their place with --features.`);
  const model = await modelFileOf(run, flags.model ?? []);
  const options = { ...DEFAULTS, features, durations, annotators, model, cache: saved?.cache, threads: saved?.threads };
  const predictions: Prediction[][] = [];
  for (const queries of flags.truth) {
    notice(`Answering ${queries} with ${folder}.`);
    const answers = await predict(folder, { ...options, queries }).catch(withRemedy);
    const lines = answers.map(({ example, found }) => toLine(example, found, DEFAULTS));
    predictions.push(parsePredictions(lines.join(''), { source: folder }));
  }
  return predictions.flat();
}

/** What each run in a folder of `vtg train` answers to the queries of `--truth`. */
export async function predictWithRuns(folder: string, flags: RunPredictionFlags): Promise<Prediction[][]> {
  const experiment = await readExperiment(folder);
  if (!experiment) throw new VtgError('BAD_INPUT', `${folder}: this is a folder, but holds no run of vtg train.`);
  for (const part of unfinishedParts(experiment)) notice(part);
  const seeds: Prediction[][] = [];
  for (const run of experiment.runs) seeds.push(await predictWith(run, flags));
  return seeds;
}
