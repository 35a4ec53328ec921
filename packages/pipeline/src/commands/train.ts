import { resolve } from 'node:path';
import {
  createModel,
  expectTextEncoder,
  expectVideoEncoder,
  type ModelCard,
  naming,
  needsLanguageModel,
  type TrainerState,
  train,
} from '@vtg/core';
import { holding, locateText, openTextSource, textFlag } from '../encoders/node/text-source.js';
import { printable } from '../report/printable.js';
import { notice } from './annotation-files.js';
import { type BackendFlags, startBackend } from './backend.js';
import { findDefinition } from './definitions.js';
import { textDigests } from './query-ids.js';
import { openVideoFeatures, type SourceFlags } from './sources.js';
import { loadInitial, newCard } from './training/initial.js';
import { type Plan, planRun, type StartFlags } from './training/plan.js';
import { listScores, ProgressReport } from './training/progress.js';
import { RunFolder, type Snapshot } from './training/run-folder.js';
import { digest, NO_TEXT, readSplits } from './training/splits.js';
import { prepareStages, type StageRun } from './training/stages.js';

export interface TrainFlags extends StartFlags, SourceFlags, BackendFlags {
  model: string;
  train?: string;
  val?: string;
  out: string;
}

/** Enough to notice a file whose IDs start again from the same number. */
const REMEMBERED_QUERIES = 200;

/** Checks that the flags name all that the stages need, and gives the place of the text encoder if they need one. */
function checkInputs(flags: TrainFlags, { needs }: Plan, isLanguageModel: boolean): string | undefined {
  if (needs !== 'videos' && flags.train === undefined)
    throw new Error(`--train <file> is needed, to train on ${needs}.`);
  if (needs !== 'queries') return undefined;
  const text = textFlag(flags, isLanguageModel);
  if (text !== undefined) return locateText(text);
  throw new Error(`${isLanguageModel ? '--reasoner' : '--text'} <name|path> is needed, to train on queries.`);
}

/** Trains each stage in turn, from its saved state if it has one. Gives the last one's state. */
async function runStages(
  runs: readonly StageRun[],
  states: readonly TrainerState[],
  card: ModelCard,
  save: (snapshot: Snapshot) => Promise<void>,
): Promise<TrainerState> {
  const ended: TrainerState[] = [];
  for (const [at, run] of runs.entries()) {
    const resume: TrainerState | undefined = states[at];
    const store = (state: TrainerState): Promise<void> =>
      save({
        state,
        card: run.isFinal ? card : { ...card, stage: run.number },
        weights: state.best && run.networkWeights(state.best.weights),
        log: [...ended, state].flatMap(({ log }, stage) =>
          log.map((epoch) => ({ stage: runs[stage].number, ...epoch })),
        ),
      });
    if (run.number && at >= states.length - 1) notice(`Stage ${run.number}: ${run.summary}.`);
    if (resume && at === states.length - 1) {
      notice(`Going on from update ${resume.step}.`);
      await store(resume);
    }
    const report = new ProgressReport(run.settings, resume?.log.length ?? 0);
    const trained = train({
      ...run,
      resume,
      onProgress: (progress) => report.step(progress),
      save: (state) => store(state).then(() => report.catchUp(state.log)),
    });
    ended.push(await trained.finally(() => report.stop()));
  }
  return ended[ended.length - 1];
}

/** `vtg train`. Nothing is written until every input has been read without fault. */
export async function trainCommand(flags: TrainFlags): Promise<void> {
  const folder = new RunFolder(flags.out);
  const backend = await startBackend(flags);
  const definition = await findDefinition(flags.model);
  const plan = await planRun(folder, flags, definition);
  const { settings, record, init, needs } = plan;
  const isLanguageModel = needsLanguageModel(definition, settings.model);
  const location = checkInputs(flags, plan, isLanguageModel);

  const earlier = record?.card ?? init?.card;
  const textArray = flags.textArray ?? earlier?.text.array;
  const { features, describeParts } = await openVideoFeatures(flags, earlier?.video);
  const text = location === undefined ? undefined : await openTextSource(location, textArray, flags, isLanguageModel);
  using _text = holding(text);
  const sources = { features, text: text ?? NO_TEXT };
  // Every query is cached once it has been checked, so training needs no text model in memory.
  const splits = await readSplits(flags, sources, settings, needs).finally(() => text?.unload?.());
  if (earlier) {
    const [{ video, duration }] = splits.training;
    const { dim } = await features.read(video, duration);
    await naming(record ? folder.path : (init?.path as string), async () => {
      if (earlier.version !== definition.version)
        throw new Error(`the model has version ${earlier.version}, not ${definition.version}.`);
      expectVideoEncoder(earlier, { dim, encoder: features.encoder, step: features.step });
      if (text && earlier.stage === undefined) await expectTextEncoder(earlier, text);
    });
  }
  const dataDigest = await digest(splits, sources);
  if (record && record.dataDigest !== dataDigest) {
    throw new Error(
      `${folder.path} began with other queries, spans, features or word vectors, so it cannot go on. Start a new run with --init.`,
    );
  }

  const base = record?.card ?? (await newCard(definition, plan, sources, splits));
  const queries = text?.precomputed ? textDigests(splits.training.slice(0, REMEMBERED_QUERIES)) : undefined;
  const card = {
    ...base,
    video: { ...base.video, parts: await describeParts(splits.training[0]) },
    text: { ...base.text, location, array: textArray, queries },
  };
  using model = await createModel({ definition, card, text: sources.text, seed: settings.trainer.seed });
  using stages = prepareStages(plan, { definition, model, sources, splits });
  if (init) await naming(init.path, () => loadInitial(model.network, init, stages.runs));

  const size = Object.values(model.network.parameters()).reduce((sum, parameter) => sum + parameter.size, 0);
  const what = `${card.preprocessing.videoBlind ? 'a video-blind ' : ''}${card.kind}`;
  const counts = ` (${size.toLocaleString('en')} parameters) on ${splits.training.length} queries, validating on ${splits.validation.length},`;
  notice(`Training ${what}${text ? counts : ''} with ${backend}.`);

  // An earlier run gives way only to a new one that has finished an epoch.
  const replaces = flags.overwrite && folder.occupant() !== undefined;
  let begun = false;
  const begin = async (): Promise<void> => {
    if (flags.overwrite) await folder.clear();
    else if (!record && folder.occupant())
      throw new Error(`Another run has begun in ${folder.path} meanwhile. Choose another --out.`);
    const numbers = plan.stages.filter((stage) => stage !== undefined);
    const origin = {
      init: record?.init ?? (init && resolve(init.path)),
      stages: numbers.length > 0 ? numbers : undefined,
    };
    await folder.begin({ card, dataDigest, ...origin }, settings);
    begun = true;
  };
  const save = async (snapshot: Snapshot): Promise<void> => {
    if (replaces && !begun && !snapshot.weights) return;
    if (!begun) await begin();
    await folder.save(snapshot);
  };
  await folder.expectWritable();
  const { log, best } = await runStages(stages.runs, plan.states, card, save);
  const kept = log[(best?.epoch ?? 0) - 1];
  const scores = kept.validation ? ` Validation: ${listScores(kept.validation)}.` : '';
  const next = text ? '' : ` To train the later stages, pass --init ${folder.path}.`;
  const { leadIn } = stages.runs[stages.runs.length - 1].settings;
  console.log(printable(`Kept epoch ${kept.epoch - leadIn} in ${folder.file('model')}.${scores}${next}`));
}
