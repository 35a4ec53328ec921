import { VtgError } from '@vtg/metrics';
import type { Trainable } from '../contracts.js';
import { decodeSafetensors, encodeSafetensors } from '../io/safetensors.js';
import { isModule, isUnder } from '../nn/module.js';
import type { Context } from '../ops/context.js';
import { hasFused } from '../ops/fused.js';
import { Rng } from '../ops/rng.js';
import type { RankGroup } from '../ranks/group.js';
import { Ranks } from '../ranks/ranks.js';
import { breather } from '../search/breathe.js';
import { ABORT_CHECK_MS, isAbort } from './abort.js';
import { AdamW } from './adamw.js';
import type { PlannedBatch, TrainerState, TrainingData, UpdateRecord } from './contracts.js';
import { CurveRecorder } from './curves.js';
import { UpdateCheck } from './first-update.js';
import { bestEpoch, expectSelectable, expectWatchedScore, hasEnded } from './selection.js';
import { rateAt, type TrainerSettings, trainerSettings } from './settings.js';
import { SharedUpdates } from './shared-updates.js';
import { type Gradients, NonFiniteError, type Outcome, queueUpdate, runUpdate } from './update.js';

/** How far a run has come, after an update. */
export interface Progress extends UpdateRecord {
  readonly epoch: number;
  /** The updates made, and those of the whole run. */
  readonly step: number;
  readonly steps: number;
  /** During a lead-in, until its end. */
  readonly secondsLeft: number;
}

/** Options of {@link train}. */
export interface TrainOptions<B> {
  /** What is trained. */
  readonly model: Trainable<B>;
  /** The batches of each epoch. */
  readonly data: TrainingData<B>;
  /** The settings that differ from the defaults. */
  readonly settings?: Partial<TrainerSettings>;
  /** Scores the model as it is, after each epoch past the lead-in. The setting `select` names the score that counts. */
  validate?(): Promise<Record<string, number>>;
  /** Stores a state, from which `resume` can go on. */
  save?(state: TrainerState): Promise<void>;
  /** Goes on from here. With the same settings, data and kernels, it ends on the weights of an unbroken run. */
  readonly resume?: TrainerState;
  /** Stops the run after the update that is under way. The state is saved, and then the signal's reason is thrown. */
  readonly signal?: AbortSignal;
  /**
   * The processes that share each batch. All call `train` with the same data, settings and `resume`, and start from the
   * weights of rank 0. Each calls its own `validate`, `save` and listeners, and the scores of rank 0 count.
   */
  readonly ranks?: RankGroup;
  /** Is told of each update. On WebGPU, the next one may have begun. */
  onProgress?(progress: Progress): void;
  /** Is told if the first update leaks tensors, or gives some weights no gradient. Default: `console.warn`. */
  onWarning?(message: string): void;
}

/** An update that has been made, or handed to a GPU. */
interface Made {
  readonly outcome: Outcome | Promise<Outcome>;
  readonly rate: number;
  /** Of its batches. */
  readonly count: number;
}

function trainedParameters<B>(model: Trainable<B>, freeze: readonly string[]): ReturnType<Trainable['parameters']> {
  if (!isModule(model) || typeof model.loss !== 'function')
    throw new TypeError('train: the model must be a Module with a loss.');
  const stray = freeze.find((prefix) => !Object.keys(model.parameters()).some((path) => isUnder(path, prefix)));
  if (stray !== undefined)
    throw new VtgError('INVALID_ARGUMENT', `The setting freeze names "${stray}", but no parameter lies under it.`);
  const trainable = Object.entries(model.trainableParameters());
  return Object.fromEntries(trainable.filter(([path]) => !freeze.some((prefix) => isUnder(path, prefix))));
}

/** Data whose epoch has as many passes as it takes to reach `minBatches`. */
function repeated<B>(data: TrainingData<B>, minBatches: number): TrainingData<B> {
  const passes = Math.ceil(minBatches / data.batchesPerEpoch);
  return {
    batchesPerEpoch: passes * data.batchesPerEpoch,
    epoch: (rng) => Array.from({ length: passes }, () => data.epoch(rng)).flat(),
  };
}

const dividedBy = (sums: Readonly<Record<string, number>>, count: number): Record<string, number> =>
  Object.fromEntries(Object.entries(sums).map(([name, sum]) => [name, sum / count]));

/** A layer without a seed starts from other weights in each process. */
async function takeWeightsOfFirst<B>(ranks: Ranks, model: Trainable<B>): Promise<void> {
  const bytes = ranks.broadcastBytes('weights', ranks.isFirst ? encodeSafetensors(await model.weights()) : undefined);
  if (!ranks.isFirst) model.load(decodeSafetensors(bytes).arrays);
}

/**
 * Trains any model that gives a loss, with AdamW, and leaves it with the weights of its best epoch.
 * A non-finite loss or gradient throws before it reaches the weights or a saved state.
 */
export async function train<B>(options: TrainOptions<B>): Promise<TrainerState> {
  const ranks = Ranks.of(options.ranks);
  return ranks ? ranks.together(() => runEpochs(options, ranks), options.signal) : runEpochs(options);
}

async function runEpochs<B>(options: TrainOptions<B>, ranks?: Ranks): Promise<TrainerState> {
  const { model, resume, signal, onWarning = console.warn } = options;
  const settings = trainerSettings(options.settings);
  expectWatchedScore(settings, options.validate !== undefined);
  const parameters = trainedParameters(model, settings.freeze);
  if (!(options.data.batchesPerEpoch >= 1)) throw new VtgError('BAD_INPUT', 'train: there are no batches.');
  const data = repeated(options.data, settings.minBatches);
  const stepsPerEpoch = Math.ceil(data.batchesPerEpoch / settings.accumulate);
  const epochs = settings.leadIn + settings.epochs;
  const [steps, leadSteps] = [epochs * stepsPerEpoch, settings.leadIn * stepsPerEpoch];
  const rateOf = (step: number): number =>
    step < leadSteps ? rateAt(settings, step, leadSteps) : rateAt(settings, step - leadSteps, steps - leadSteps);
  const rng = new Rng(settings.seed);
  const optimizer = new AdamW(model.parameters(), settings);

  let { step = 0, log = [], best } = resume ?? {};
  let lossSums = { ...resume?.lossSums };
  const firstStep = step;
  const curves = new CurveRecorder(resume?.curves);
  const breathe = signal && breather(signal, ABORT_CHECK_MS);
  const startedAt = resume?.startedAt ?? Date.now() / 1000 - (resume?.seconds ?? 0);
  const began = performance.now();
  const elapsed = (): number => (performance.now() - began) / 1000;
  let pacedFrom = { step, seconds: 0 };
  const seconds = (): number => (resume?.seconds ?? 0) + elapsed();
  // A GPU gets the next update while the numbers of the last one are on their way back.
  const isQueued = hasFused('VtgAdamWAll') && !ranks;
  const shared = ranks && new SharedUpdates(ranks, onWarning);
  let reported = Promise.resolve();
  /** `onProgress` may throw the signal's reason. The update has then been logged all the same. */
  const unlessAbort = (error: unknown): void => {
    if (!isAbort(error, signal)) throw error;
  };
  const snapshot = async (): Promise<TrainerState> => {
    await reported.catch(unlessAbort);
    const stored = { weights: await model.weights(), ...(await optimizer.state()) };
    const logged = { lossSums: { ...lossSums }, log, curves: curves.upTo(step) };
    return { step, seconds: seconds(), startedAt, ...stored, ...logged, best };
  };
  let savedAt = 0;
  const save = async (): Promise<void> => {
    if (options.save) await options.save(await snapshot());
    savedAt = elapsed();
  };

  /** Only a run's first update is checked. A model may rest some weights in a lead-in, so the first after it is too. */
  function warnOfFaults(check: UpdateCheck): void {
    const faults = [step < leadSteps ? undefined : check.gradientWarning(), check.leakWarning()];
    for (const fault of faults) if (fault) onWarning(fault);
  }

  async function update(batches: readonly PlannedBatch<B>[]): Promise<Made> {
    const check = step === firstStep || step === leadSteps ? new UpdateCheck(parameters) : undefined;
    const context = (batch: number): Context => ({
      training: true,
      rng: rng.fork('step', step, batch),
      progress: step / steps,
      leadIn: step < leadSteps,
    });
    const work = { model, parameters, batches, context, check };
    const [rate, count] = [rateOf(step), batches.length];
    const clipping = (norm: number): number =>
      settings.clip > 0 ? Math.min(1, settings.clip / (norm / count + 1e-6)) : 1;
    const apply = (sums: Gradients, norm: number): void => optimizer.step(sums, rate, clipping(norm) / count);
    const { outcome } = isQueued
      ? await queueUpdate(work, (sums) => optimizer.stepAll(sums, rate, 1 / count, settings.clip))
      : { outcome: await (shared ? shared.run(work, apply) : runUpdate(work, apply)) };
    if (check) warnOfFaults(check);
    return { outcome, rate, count };
  }

  /** Logs update number `made`, once its numbers and those of the one before it are known. */
  async function report(
    { outcome, rate, count }: Made,
    made: number,
    epoch: number,
    earlier: Promise<void>,
  ): Promise<void> {
    const [{ losses, norm, figures }] = await Promise.all([outcome, earlier.catch(unlessAbort)]);
    for (const name in losses) lossSums[name] = (lossSums[name] ?? 0) + losses[name];
    const loss = Object.values(losses).reduce((sum, value) => sum + value) / count;
    const record = { loss, losses: dividedBy(losses, count), figures, rate, gradientNorm: norm / count };
    curves.add(made - 1, seconds(), record);
    const pace = (elapsed() - pacedFrom.seconds) / (made - pacedFrom.step);
    const secondsLeft = pace * ((made <= leadSteps ? leadSteps : steps) - made);
    options.onProgress?.({ epoch, step: made, steps, ...record, secondsLeft });
  }

  async function runEpoch(epoch: number): Promise<void> {
    const batches = data.epoch(rng.fork('epoch', epoch));
    if (batches.length !== data.batchesPerEpoch) {
      throw new RangeError(`train: the data promised ${data.batchesPerEpoch} batches, and gave ${batches.length}.`);
    }
    while (step < epoch * stepsPerEpoch) {
      await breathe?.();
      if (step === leadSteps) pacedFrom = { step, seconds: elapsed() };
      if (elapsed() - savedAt >= settings.saveEvery) await save();
      const first = (step % stepsPerEpoch) * settings.accumulate;
      const explain = (cause: unknown): never => {
        if (!(cause instanceof NonFiniteError)) throw cause;
        const message = `Training stopped in epoch ${epoch}, at batch ${first + 1}: ${cause.message}.`;
        throw new VtgError('BAD_INPUT', message, { cause });
      };
      const made = await update(batches.slice(first, first + settings.accumulate)).catch(explain);
      const earlier = reported;
      reported = report(made, ++step, epoch, earlier).catch(explain);
      reported.catch(() => undefined); // It is awaited later.
      await (isQueued ? earlier : reported);
    }
    await reported;
  }

  async function endEpoch(epoch: number): Promise<void> {
    const scores = epoch > settings.leadIn ? await options.validate?.() : undefined;
    // Processors round differently, and all ranks must choose the same epoch.
    const validation = ranks ? ranks.broadcast('scores', scores) : scores;
    if (validation) expectSelectable(validation, settings);
    const losses = dividedBy(lossSums, data.batchesPerEpoch);
    const figures = curves.meanFigures(step - stepsPerEpoch, step);
    const record = { epoch, step, rate: rateOf(step - 1), losses, ...(figures && { figures }), validation };
    log = [...log, { ...record, seconds: seconds() }];
    lossSums = {};
    if (bestEpoch(log, settings)?.epoch === epoch) best = { epoch, weights: await model.weights() };
    await save();
  }

  try {
    if (resume) {
      model.load(resume.weights);
      optimizer.restore(resume);
    }
    if (ranks) {
      ranks.expectSame({ 'other settings': settings, 'other data': stepsPerEpoch, 'another state to resume': step });
      await takeWeightsOfFirst(ranks, model);
    }
    while (!hasEnded(log, settings)) {
      await runEpoch(log.length + 1);
      await endEpoch(log.length + 1);
    }
    const state = await snapshot();
    if (best) model.load(best.weights);
    return state;
  } catch (error) {
    if (!isAbort(error, signal) && !ranks?.wereStopped) throw error;
    await save();
    throw signal?.aborted ? signal.reason : error;
  } finally {
    await reported.catch(() => undefined);
    optimizer.dispose();
  }
}
