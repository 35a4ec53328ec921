import { type Moment, VtgError } from '@vtg/metrics';
import type { Extras, FeatureStore } from '../contracts.js';
import { videoExamples } from '../data/examples.js';
import type { Preprocessing } from '../data/preprocess.js';
import { towerIdOf } from '../data/visual-tokens.js';
import type { TextEncoder } from '../encoder-contracts.js';
import { largestGrid, tokenInputs } from '../model/card.js';
import { encodeCheckpoint } from '../model/checkpoint.js';
import { buildModel, type Model } from '../model/model.js';
import { needsLanguageModel } from '../model/needs.js';
import { Ranks } from '../ranks/ranks.js';
import { breather } from '../search/breathe.js';
import { ABORT_CHECK_MS, isAbort } from '../train/abort.js';
import type { TrainerState } from '../train/contracts.js';
import { naming } from '../validate.js';
import type { Reporter, TrainedRun, TrainingInputs, TrainModelOptions } from './contracts.js';
import { digestInputs } from './digests.js';
import { loadInitial } from './initial.js';
import { expectModelFits } from './model-size.js';
import { earlyStage, type Plan, planRun } from './plan.js';
import { expectSameData, expectSamePlan, followerOptions, planOnRanks } from './ranks.js';
import { expectSameEncoders, runCard, stageCard } from './run-card.js';
import { logOf, runStages } from './run-stages.js';
import { SavedRun } from './saved-run.js';
import { saverOf } from './saver.js';
import { isUsualChoice } from './scores.js';
import { NO_TEXT, readSplits, type Splits } from './splits.js';
import { prepareStages } from './stages.js';

type Inputs = TrainingInputs & { readonly text: TextEncoder };

/** Each long part of a run reads features: the checks, the digests and validation. So a signal stops them all here. */
function abortable(features: FeatureStore, signal: AbortSignal): FeatureStore {
  const breathe = breather(signal, ABORT_CHECK_MS);
  const read: FeatureStore['read'] = (...named) => breathe().then(() => features.read(...named));
  return Object.setPrototypeOf({ ...features, read }, features);
}

/** Opens the inputs, and checks that they have all that the stages need. */
async function openInputs({ definition, inputs, signal }: TrainModelOptions, plan: Plan): Promise<Inputs> {
  const { needs, settings, record, init } = plan;
  const isLanguageModel = needsLanguageModel(definition, settings.model);
  const earlier = record?.card ?? init?.card;
  const given = typeof inputs === 'function' ? await inputs({ needs, isLanguageModel, earlier }) : inputs;
  const opened = signal ? { ...given, features: abortable(given.features, signal) } : given;
  const lacks = (name: string): VtgError =>
    new VtgError('INVALID_ARGUMENT', `The input \`${name}\` is needed, to train on ${needs}.`);
  if (needs !== 'videos' && !opened.train) throw lacks('train');
  if (needs !== 'queries') return { ...opened, text: NO_TEXT };
  if (!opened.text) throw lacks('text');
  return { ...opened, text: opened.text };
}

/** Refuses a model that is too large, from the width of one video, so that the rest need not be read first. */
async function checkSize({ definition }: TrainModelOptions, { settings }: Plan, inputs: Inputs): Promise<void> {
  const { features, text, train = [] } = inputs;
  // A video that cannot be read is reported later, with its line.
  const first = await features.read(train[0]?.video ?? features.videos?.[0], 1).catch(() => undefined);
  // Without its tokens' shape, a model that reads them cannot be built.
  if (!first && towerIdOf(text) !== undefined) return;
  const { maxTokens } = settings.data;
  const tokenGrid = await naming(features.location, () => largestGrid(first ? [first] : [], text));
  const tokens = tokenInputs({ ...settings.data, tokenGrid }, features.encoder);
  expectModelFits(definition, {
    ...settings.model,
    videoDim: first?.dim ?? 1,
    textDim: text.dim,
    text,
    maxTokens,
    ...tokens,
  });
}

/** Layers refuse their options with a `RangeError`. Here those are the user's settings. */
async function blamingSettings<T>(work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (cause) {
    throw cause instanceof RangeError ? new VtgError('INVALID_ARGUMENT', cause.message, { cause }) : cause;
  }
}

/** A search reads every step's visual tokens, in windows, so it would see a long video otherwise than training did. */
function warnOfShortening({ tokenGrid, maxSteps }: Preprocessing, { training }: Splits, report: Reporter): void {
  const videos = videoExamples(training);
  const long = videos.filter(({ time }) => time.steps > maxSteps);
  if (!tokenGrid || long.length === 0) return;
  report.warn(
    `Training videos of more than ${maxSteps} steps (maxSteps): ${long.length} of ${videos.length}. The model will see only ${maxSteps} steps of each, and may miss short events. Cut them into pieces, or raise maxSteps.`,
  );
}

function announce({ card, network }: Model, { training, validation }: Splits): string {
  const what = `${card.preprocessing.videoBlind ? 'a video-blind ' : ''}${card.kind}`;
  if (card.stage !== undefined) return `Training ${what}.`;
  const size = Object.values(network.parameters()).reduce((sum, parameter) => sum + parameter.size, 0);
  return `Training ${what} (${size.toLocaleString('en')} parameters) on ${training.length} queries, validating on ${validation.length}.`;
}

/**
 * Trains a model as `vtg train` does: it resolves the settings, checks and repairs the data, holds some out, and runs each
 * of the model's stages. With `out`, the run is saved as it goes, and can be resumed. Nothing is written until every input
 * has been read without fault. Messages call an option by the command's flag, which has the same name.
 *
 * @example
 * const features = {
 *   location: 'memory',
 *   read: async () => ({ values: new Float32Array(20 * 4), steps: 20, dim: 4, step: 1, duration: 20 }),
 * };
 * const tokens = { values: new Float32Array(2), steps: 1, dim: 2 };
 * const text = { id: 'zeros', dim: 2, encode: async (queries: readonly string[]) => queries.map(() => tokens) };
 * const train = ['a', 'b'].map((id) => ({ id, video: id, query: 'a dog', spans: [{ start: 2, end: 5 }], origin: id }));
 * const { model } = await trainModel({
 *   definition: vslnet,
 *   inputs: { features, text, train },
 *   settings: { model: { dim: 8 }, trainer: { epochs: 1 } },
 * });
 */
export async function trainModel<M extends Moment, X extends Extras = Extras>(
  options: TrainModelOptions<M, X>,
): Promise<TrainedRun<M, X>> {
  const { signal } = options;
  const ranks = Ranks.of(options.ranks);
  try {
    if (!ranks) return await runModel(options);
    return await ranks.together(() => runModel(ranks.isFirst ? options : followerOptions(options), ranks), signal);
  } catch (error) {
    throw isAbort(error, signal) ? signal.reason : error;
  }
}

async function runModel<M extends Moment, X extends Extras>(
  options: TrainModelOptions<M, X>,
  ranks?: Ranks,
): Promise<TrainedRun<M, X>> {
  const { definition, out, names, signal, onProgress, onEpoch } = options;
  signal?.throwIfAborted();
  const report: Reporter = { notice: options.onNotice ?? (() => {}), warn: options.onWarning ?? console.warn };
  using files = await out?.open(ranks && options.ranks);
  const saved = out && files && new SavedRun(out.location, files);
  const plan = await (ranks ? planOnRanks(ranks, options, saved, report) : planRun(options, saved, report));
  if (ranks) expectSamePlan(ranks, options, plan);
  const { settings, record, init, needs } = plan;
  const inputs = await openInputs(options, plan);
  await checkSize(options, plan, inputs);

  const sources = { features: inputs.features, text: inputs.text };
  const splits = await readSplits(inputs, { needs, settings, names, report, holdOut: record?.holdOut ?? 'group' });
  const inputDigests = saved || ranks ? await digestInputs(splits, sources, options.code) : {};
  if (ranks) expectSameData(ranks, inputDigests, sources);
  const context = { definition, sources, splits };
  if (record && saved) await expectSameEncoders(saved.location, record.card, plan, context);
  else if (init) await expectSameEncoders(init.name, init.card, plan, context);

  const described = stageCard(await runCard(plan, context), earlyStage(definition, plan.stages.at(-1)));
  const { seed } = settings.trainer;
  const model = await blamingSettings(() => buildModel({ definition, card: described, text: sources.text, seed }));
  const { card } = model;
  try {
    using stages = await blamingSettings(() => prepareStages(plan, { ...context, model, ranks }));
    const { runs } = stages;
    if (init) await naming(init.name, () => loadInitial(model.network, init, runs), 'MISMATCH');
    // Which scores there are depends on the model and the data, and a wrong name must not wait for an epoch to end.
    if (!record) for (const { settings, validate } of runs) if (!isUsualChoice(settings.select)) await validate?.();
    const save = saved && (await saverOf(saved, { plan, card, runs, splits, sources, report, inputDigests }));
    // Every query is cached once it has been checked, so training needs no text model in memory.
    await sources.text.unload?.();
    warnOfShortening(card.preprocessing, splits, report);
    report.notice(announce(model, splits));
    const states = await runStages(runs, plan.states, {
      card,
      report,
      save,
      signal,
      ranks: options.ranks,
      onProgress,
      onEpoch,
    });
    await files?.finish?.();
    ranks?.wait('end of the run');

    const last = runs[runs.length - 1];
    const { log, best } = states[states.length - 1] as Required<TrainerState>;
    // An earlier stage's checkpoint holds only the layers that it trains.
    const weights = last.networkWeights(best.weights);
    return {
      model: last.isFinal ? model : { ...model, save: async () => encodeCheckpoint({ card, weights }) },
      log: logOf(runs, states),
      kept: { epoch: best.epoch - last.settings.leadIn, validation: log[best.epoch - 1].validation },
    };
  } catch (error) {
    model.dispose();
    throw error;
  }
}
