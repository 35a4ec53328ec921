import { VtgError } from '@vtg/metrics';
import type { Trainable } from '../contracts.js';
import { isModule, isUnder } from '../nn/module.js';
import { Rng } from '../ops/rng.js';
import { disposeAll } from '../ops/tidy.js';
import { AdamW } from './adamw.js';
import type { EpochRecord, TrainerState, TrainingData } from './contracts.js';
import { rateAt, type TrainerSettings, trainerSettings } from './settings.js';
import { accumulate, NonFiniteError } from './update.js';

/** How far a run has come, after an update. */
export interface Progress {
  readonly epoch: number;
  /** The updates made, and those of the whole run. */
  readonly step: number;
  readonly steps: number;
  /** The total loss of the latest update. */
  readonly loss: number;
  /** During a lead-in, until its end. */
  readonly secondsLeft: number;
}

/** Options of {@link train}. */
export interface TrainOptions<B> {
  readonly model: Trainable<B>;
  readonly data: TrainingData<B>;
  readonly settings?: Partial<TrainerSettings>;
  /** Scores the model as it is, after each epoch past the lead-in. The setting `select` names the score that counts. */
  validate?(): Promise<Record<string, number>>;
  /** Stores a state, from which `resume` can go on. */
  save?(state: TrainerState): Promise<void>;
  /** Goes on from here. With the same settings, data and kernels, it ends on the weights of an unbroken run. */
  readonly resume?: TrainerState;
  onProgress?(progress: Progress): void;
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

/** Whether the latest epoch is the one to keep. Of equal scores, the earliest stays. */
function isBest(log: readonly EpochRecord[], select: string): boolean {
  const { validation } = log[log.length - 1];
  if (!validation || select === 'last') return true;
  if (!Number.isFinite(validation[select])) {
    throw new VtgError(
      'INVALID_ARGUMENT',
      `The setting select names "${select}", but validation gives ${JSON.stringify(validation)}.`,
    );
  }
  return log.slice(0, -1).every((earlier) => !earlier.validation || earlier.validation[select] < validation[select]);
}

/**
 * Trains any model that gives a loss, with AdamW, and leaves it with the weights of its best epoch.
 * A non-finite loss or gradient throws before it reaches the weights or a saved state.
 */
export async function train<B>(options: TrainOptions<B>): Promise<TrainerState> {
  const { model, resume } = options;
  const settings = trainerSettings(options.settings);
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
  const began = performance.now();
  const elapsed = (): number => (performance.now() - began) / 1000;
  let pacedFrom = { step, seconds: 0 };
  const seconds = (): number => (resume?.seconds ?? 0) + elapsed();
  const snapshot = async (): Promise<TrainerState> => {
    const stored = { weights: await model.weights(), ...(await optimizer.state()) };
    return { step, seconds: seconds(), ...stored, lossSums: { ...lossSums }, log, best };
  };
  let savedAt = 0;
  const save = async (): Promise<void> => {
    if (options.save) await options.save(await snapshot());
    savedAt = elapsed();
  };

  async function runEpoch(epoch: number): Promise<void> {
    const batches = data.epoch(rng.fork('epoch', epoch));
    if (batches.length !== data.batchesPerEpoch) {
      throw new RangeError(`train: the data promised ${data.batchesPerEpoch} batches, and gave ${batches.length}.`);
    }
    while (step < epoch * stepsPerEpoch) {
      if (step === leadSteps) pacedFrom = { step, seconds: elapsed() };
      if (elapsed() - savedAt >= settings.saveEvery) await save();
      const first = (step % stepsPerEpoch) * settings.accumulate;
      const group = batches.slice(first, first + settings.accumulate);
      const { gradients, losses, norm } = await accumulate(model, parameters, group, (batch) => ({
        training: true,
        rng: rng.fork('step', step, batch),
        progress: step / steps,
        leadIn: step < leadSteps,
      })).catch((cause: unknown) => {
        if (!(cause instanceof NonFiniteError)) throw cause;
        throw new VtgError(
          'BAD_INPUT',
          `Training stopped in epoch ${epoch}, at batch ${first + 1}: ${cause.message}.`,
          { cause },
        );
      });
      const clipping = settings.clip > 0 ? Math.min(1, settings.clip / (norm / group.length + 1e-6)) : 1;
      try {
        optimizer.step(gradients, rateOf(step), clipping / group.length);
      } finally {
        disposeAll(gradients);
      }
      step++;
      for (const name in losses) lossSums[name] = (lossSums[name] ?? 0) + losses[name];
      const loss = Object.values(losses).reduce((sum, value) => sum + value) / group.length;
      const pace = (elapsed() - pacedFrom.seconds) / (step - pacedFrom.step);
      const secondsLeft = pace * ((step <= leadSteps ? leadSteps : steps) - step);
      options.onProgress?.({ epoch, step, steps, loss, secondsLeft });
    }
  }

  try {
    if (resume) {
      model.load(resume.weights);
      optimizer.restore(resume);
    }
    for (let epoch = log.length + 1; epoch <= epochs; epoch++) {
      await runEpoch(epoch);
      const losses = Object.fromEntries(
        Object.entries(lossSums).map(([name, sum]) => [name, sum / data.batchesPerEpoch]),
      );
      const counts = epoch > settings.leadIn;
      const validation = counts ? await options.validate?.() : undefined;
      log = [...log, { epoch, step, rate: rateOf(step - 1), losses, validation, seconds: seconds() }];
      lossSums = {};
      if (counts && isBest(log, settings.select)) best = { epoch, weights: await model.weights() };
      await save();
    }
    const state = await snapshot();
    if (best) model.load(best.weights);
    return state;
  } finally {
    optimizer.dispose();
  }
}
