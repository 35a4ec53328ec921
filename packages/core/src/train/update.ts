import * as tf from '@tensorflow/tfjs';
import { VtgError } from '@vtg/metrics';
import type { Losses, Trainable } from '../contracts.js';
import { expectNoStrayVariables, variableNames } from '../nn/stray-variables.js';
import type { Context } from '../ops/context.js';
import { gradients } from '../ops/gradients.js';
import type { RankRows } from '../ops/placement.js';
import { disposeAll, tidy } from '../ops/tidy.js';
import { sumOfSquares } from '../ops/updates.js';
import { activateShare, activeShare } from '../ranks/share.js';
import type { PlannedBatch } from './contracts.js';
import type { UpdateCheck } from './first-update.js';
import { LoggedFigures } from './logged-figures.js';

export type Gradients = Record<string, tf.Tensor>;

/** A loss or gradient that is NaN or infinite. The weights have not been touched. */
export class NonFiniteError extends Error {}

/** What one update differentiates. */
export interface Update<B> {
  readonly model: Trainable<B>;
  readonly parameters: Readonly<Record<string, tf.Tensor>>;
  readonly batches: readonly PlannedBatch<B>[];
  /** Gives a fresh, equal context each time that it is asked about the same batch. */
  context(batch: number): Context;
  readonly check?: UpdateCheck;
}

/**
 * The gradient of one batch, and each of its losses. The caller disposes both.
 *
 * @param rows - Those of this rank, if there are several. The gradient is then weighted by their share of the batch.
 */
export async function differentiate<B>(
  { model, parameters, batches, context: contextOf, check }: Update<B>,
  at: number,
  figures: LoggedFigures,
  rows?: RankRows,
): Promise<{ gradients: Gradients; terms: Losses }> {
  const planned = batches[at];
  const context = (): Context => ({ ...contextOf(at), log: figures.log, ...(rows && { rows }) });
  const batch = await planned.load(rows);
  const terms: Losses = {};
  let found: Gradients = {};
  const strayTensors = (): number =>
    tf.engine().state.numTensors - figures.tensors - Object.keys(terms).length - Object.keys(found).length;
  const strayBefore = strayTensors();
  try {
    const prepared = await model.prepare?.(batch, context());
    let passes = 0;
    const total = (): tf.Scalar => {
      // A second pass only looks for the op whose gradient failed, and the other ranks take no part in it.
      using _ = activateShare(passes++ === 0 ? activeShare() : undefined);
      const before = variableNames();
      const given = model.loss(batch, prepared, context());
      expectNoStrayVariables(model, before);
      const entries = given instanceof tf.Tensor ? [] : Object.entries(given ?? {});
      if (entries.length === 0 || entries.some(([, term]) => term?.rank !== 0)) {
        throw new TypeError("A model's loss must give named scalar tensors, such as { boundary: scalar }.");
      }
      for (const [name, term] of entries) terms[name] = tf.keep(tf.clone(term));
      const sum = entries.map(([, term]) => term).reduce((earlier, term) => tf.add(earlier, term));
      check?.traceLoss(sum);
      return rows ? tf.mul(sum, rows.count / rows.total) : sum;
    };
    const result = gradients(total, parameters);
    result.value.dispose();
    found = result.gradients;
    check?.addBatch(found, strayTensors() - strayBefore);
    return { gradients: found, terms };
  } catch (error) {
    disposeAll([found, terms]);
    throw error;
  } finally {
    disposeAll(batch);
  }
}

const readScalar = async (scalar: tf.Tensor): Promise<number> => (await scalar.data())[0];

export async function readLosses<B>(terms: Losses, planned: PlannedBatch<B>): Promise<Record<string, number>> {
  const values = await Promise.all(
    Object.entries(terms).map(async ([name, term]) => [name, await readScalar(term)] as const),
  );
  const bad = values.find(([, value]) => !Number.isFinite(value));
  if (bad) throw new NonFiniteError(`the ${bad[0]} loss is ${bad[1]} on ${planned.describe()}`);
  return Object.fromEntries(values);
}

/** Adds gradients to their sums, and takes them over. */
export function addGradients(sums: Gradients, gradients: Gradients): void {
  for (const [path, gradient] of Object.entries(gradients)) {
    const earlier = sums[path];
    sums[path] = earlier ? tf.add(earlier, gradient) : gradient;
    if (earlier) disposeAll([earlier, gradient]);
  }
}

export function expectGradients(sums: Gradients): Gradients {
  if (Object.keys(sums).length > 0) return sums;
  throw new VtgError('INVALID_ARGUMENT', 'The loss depends on no trainable parameter.');
}

/** Sums the gradients of the batches, and hands over the losses of each as soon as they are made. */
async function sumGradients<B>(
  update: Update<B>,
  figures: LoggedFigures,
  onTerms: (terms: Losses, planned: PlannedBatch<B>) => unknown,
): Promise<Gradients> {
  const sums: Gradients = {};
  try {
    for (const [at, planned] of update.batches.entries()) {
      const result = await differentiate(update, at, figures);
      addGradients(sums, result.gradients);
      await onTerms(result.terms, planned);
    }
    return expectGradients(sums);
  } catch (error) {
    disposeAll(sums);
    throw error;
  }
}

/** What the batches of one update come to. */
export interface Outcome {
  /** Summed over the batches. */
  readonly losses: Record<string, number>;
  /** Of the summed gradient. */
  readonly norm: number;
  readonly figures: Record<string, number>;
}

function outcomeOf<B>(
  { batches }: Update<B>,
  ofBatches: readonly Record<string, number>[],
  squares: number,
  figures: Record<string, number>,
): Outcome {
  const norm = Math.sqrt(squares);
  if (!Number.isFinite(norm))
    throw new NonFiniteError(`the gradient is ${norm} on ${batches.map((batch) => batch.describe()).join('; ')}`);
  const losses: Record<string, number> = {};
  for (const [name, value] of ofBatches.flatMap((one) => Object.entries(one)))
    losses[name] = (losses[name] ?? 0) + value;
  return { losses, norm, figures };
}

/** Checks the summed gradients on the host, and then lets `apply` use them. */
export async function applyChecked<B>(
  update: Update<B>,
  sums: Gradients,
  losses: readonly Record<string, number>[],
  figures: Record<string, number>,
  apply: (sums: Gradients, norm: number) => void,
): Promise<Outcome> {
  const total = tidy(() => sumOfSquares(Object.values(sums)));
  const squares = await readScalar(total).finally(() => total.dispose());
  const outcome = outcomeOf(update, losses, squares, figures);
  apply(sums, outcome.norm);
  return outcome;
}

/** Sums the gradients of one update, checks them on the host, and then lets `apply` use them. */
export async function runUpdate<B>(
  update: Update<B>,
  apply: (sums: Gradients, norm: number) => void,
): Promise<Outcome> {
  using figures = new LoggedFigures();
  const losses: Record<string, number>[] = [];
  const sums = await sumGradients(update, figures, async (terms, planned) =>
    losses.push(await readLosses(terms, planned).finally(() => disposeAll(terms))),
  );
  try {
    return await applyChecked(update, sums, losses, await figures.means(), apply);
  } finally {
    disposeAll(sums);
  }
}

/**
 * {@link runUpdate} for a GPU, which it does not wait for. All the numbers are asked for together, after the update,
 * and the backend must let a tensor be freed while it is being read.
 *
 * @param apply - Checks and uses the gradients on the device, and gives the sum of their squares.
 */
export async function queueUpdate<B>(
  update: Update<B>,
  apply: (sums: Gradients) => tf.Scalar,
): Promise<{ outcome: Promise<Outcome> }> {
  using figures = new LoggedFigures();
  const terms: Losses[] = [];
  let sums: Gradients = {};
  try {
    sums = await sumGradients(update, figures, (ofBatch) => terms.push(ofBatch));
    const total = apply(sums);
    const squares = readScalar(total);
    total.dispose();
    const losses = Promise.all(terms.map((ofBatch, at) => readLosses(ofBatch, update.batches[at])));
    return { outcome: Promise.all([losses, squares, figures.means()]).then((read) => outcomeOf(update, ...read)) };
  } finally {
    disposeAll([sums, terms]);
  }
}
