import { resolve } from 'node:path';
import {
  createModel,
  expectTextEncoder,
  expectVideoEncoder,
  fitModelCard,
  groundingData,
  type Model,
  type ModelCard,
  type ModelDefinition,
  type Sources,
  type TrainerState,
  train,
} from '@vtg/core';
import { printable } from '../report/printable.js';
import { notice } from './annotation-files.js';
import { type BackendFlags, startBackend } from './backend.js';
import { findDefinition } from './definitions.js';
import { textDigests } from './query-ids.js';
import { openVideoFeatures, type SourceFlags } from './sources.js';
import { locateText, openTextSource } from './text-source.js';
import { type Plan, planRun, type StartFlags } from './training/plan.js';
import { listScores, ProgressReport } from './training/progress.js';
import { naming, RunFolder } from './training/run-folder.js';
import { digest, readSplits, type Splits, scoreModel } from './training/splits.js';

export interface TrainFlags extends StartFlags, SourceFlags, BackendFlags {
  model: string;
  train: string;
  val?: string;
  text: string;
  out: string;
}

/** Enough to notice a file whose IDs start again from the same number. */
const REMEMBERED_QUERIES = 200;

/** A new run's card. Weights from `--init` keep the normalisation that they were trained under. */
async function newCard(
  definition: ModelDefinition,
  { settings, init }: Plan,
  sources: Sources,
  splits: Splits,
): Promise<ModelCard> {
  const { normalize, maxSteps, maxTokens, videoBlind } = settings.data;
  const card = await fitModelCard({
    definition,
    options: settings.model,
    examples: splits.training,
    ...sources,
    data: settings.data,
  });
  const earlier = init?.card.preprocessing;
  if (earlier?.normalize !== normalize || earlier.videoBlind !== videoBlind) return card;
  return { ...card, preprocessing: { ...earlier, maxSteps, maxTokens, similarity: card.preprocessing.similarity } };
}

async function runTrainer(
  model: Model,
  plan: Plan,
  sources: Sources,
  splits: Splits,
  save: (state: TrainerState) => Promise<void>,
): Promise<TrainerState> {
  const { data, trainer } = plan.settings;
  const report = new ProgressReport(trainer.epochs, plan.state?.log.length ?? 0);
  const { preprocessing } = model.card;
  return train({
    model: model.network,
    data: groundingData({
      ...sources,
      examples: splits.training,
      preprocessing,
      batchSize: data.batchSize,
      crop: data.crop,
    }),
    settings: trainer,
    resume: plan.state,
    validate: () => scoreModel(model, splits.validation, sources.features),
    onProgress: (progress) => report.step(progress),
    save: (state) => save(state).then(() => report.catchUp(state.log)),
  }).finally(() => report.stop());
}

/** `vtg train`. Nothing is written until every input has been read without fault. */
export async function trainCommand(flags: TrainFlags): Promise<void> {
  const folder = new RunFolder(flags.out);
  const backend = await startBackend(flags);
  const definition = await findDefinition(flags.model);
  const plan = await planRun(folder, flags, definition);
  const { settings, record, state, init } = plan;

  const earlier = record?.card ?? init?.card;
  const textArray = flags.textArray ?? earlier?.text.array;
  const { features, describeParts } = await openVideoFeatures(flags, earlier?.video);
  const location = locateText(flags.text);
  const sources = { features, text: await openTextSource(location, textArray, flags) };
  // Every query is cached once it has been checked, so training needs no text model in memory.
  const splits = await readSplits(flags, sources, settings).finally(() => sources.text.unload?.());
  if (earlier) {
    const [{ video, duration }] = splits.training;
    const { dim } = await features.read(video, duration);
    await naming(record ? folder.path : (init?.path as string), () => {
      if (earlier.version !== definition.version)
        throw new Error(`the model has version ${earlier.version}, not ${definition.version}.`);
      expectVideoEncoder(earlier, { dim, encoder: features.encoder, step: features.step });
      return expectTextEncoder(earlier, sources.text);
    });
  }
  const dataDigest = await digest(splits, sources);
  if (record && record.dataDigest !== dataDigest) {
    throw new Error(
      `${folder.path} began with other queries, spans, features or word vectors, so it cannot go on. Start a new run with --init.`,
    );
  }

  const base = record?.card ?? (await newCard(definition, plan, sources, splits));
  const queries = sources.text.precomputed ? textDigests(splits.training.slice(0, REMEMBERED_QUERIES)) : undefined;
  const card = {
    ...base,
    video: { ...base.video, parts: await describeParts(splits.training[0]) },
    text: { ...base.text, location, array: textArray, queries },
  };
  using model = await createModel({ definition, card, text: sources.text, seed: settings.trainer.seed });
  if (init) await naming(init.path, () => model.network.load(init.weights));

  const size = Object.values(model.network.parameters()).reduce((sum, parameter) => sum + parameter.size, 0);
  const what = `${card.preprocessing.videoBlind ? 'a video-blind ' : ''}${card.kind} (${size.toLocaleString('en')} parameters)`;
  notice(
    `Training ${what} on ${splits.training.length} queries, validating on ${splits.validation.length}, with ${backend}.`,
  );
  if (state) notice(`Going on from update ${state.step}.`);

  // An earlier run gives way only to a new one that has finished an epoch.
  const replaces = flags.overwrite && folder.occupant() !== undefined;
  let begun = false;
  const begin = async (): Promise<void> => {
    if (flags.overwrite) await folder.clear();
    else if (!record && folder.occupant())
      throw new Error(`Another run has begun in ${folder.path} meanwhile. Choose another --out.`);
    await folder.begin({ card, dataDigest, init: record?.init ?? (init && resolve(init.path)) }, settings);
    begun = true;
  };
  const save = async (latest: TrainerState): Promise<void> => {
    if (replaces && !latest.best) return;
    if (!begun) await begin();
    await folder.save(latest, card);
  };
  await folder.expectWritable();
  if (state) await save(state);
  const { log, best } = await runTrainer(model, plan, sources, splits, save);
  const kept = log[(best?.epoch ?? 0) - 1];
  console.log(
    printable(`Kept epoch ${kept.epoch} in ${folder.file('model')}. Validation: ${listScores(kept.validation)}.`),
  );
}
