import * as tf from '@tensorflow/tfjs';
import { VtgError } from '@vtg/metrics';
import type { Losses, Trainable } from '../contracts.js';
import { expectNoStrayVariables, variableNames } from '../nn/stray-variables.js';
import type { Context } from '../ops/context.js';
import { gradients } from '../ops/gradients.js';
import { disposeAll, tidy } from '../ops/tidy.js';
import { sumOfSquares } from '../ops/updates.js';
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

/** The gradient of one batch, and the value of each of its losses. */
async function differentiate<B>(
  { model, parameters, batches, context: contextOf, check }: Update<B>,
  at: number,
  figures: LoggedFigures,
): Promise<{ gradients: Gradients; losses: Record<string, number> }> {
  const planned = batches[at];
  const context = (): Context => ({ ...contextOf(at), log: figures.log });
  const batch = await planned.load();
  const terms: Losses = {};
  let found: Gradients = {};
  const strayTensors = (): number =>
    tf.engine().state.numTensors - figures.tensors - Object.keys(terms).length - Object.keys(found).length;
  const strayBefore = strayTensors();
  try {
    const prepared = await model.prepare?.(batch, context());
    const total = (): tf.Scalar => {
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
      return sum;
    };
    const result = gradients(total, parameters);
    result.value.dispose();
    found = result.gradients;
    check?.addBatch(found, strayTensors() - strayBefore);
    const values = await Promise.all(
      Object.entries(terms).map(async ([name, term]) => [name, (await term.data())[0]] as const),
    );
    const bad = values.find(([, value]) => !Number.isFinite(value));
    if (bad) throw new NonFiniteError(`the ${bad[0]} loss is ${bad[1]} on ${planned.describe()}`);
    return { gradients: found, losses: Object.fromEntries(values) };
  } catch (error) {
    disposeAll(found);
    throw error;
  } finally {
    disposeAll([batch, terms]);
  }
}

/** What the batches of one update come to. */
export interface Accumulated {
  /** Summed over the batches, as the losses are. */
  readonly gradients: Gradients;
  readonly losses: Record<string, number>;
  /** Of the summed gradient. */
  readonly norm: number;
  readonly figures: Record<string, number>;
}

/** Sums the gradients and losses of the batches of one update. */
export async function accumulate<B>(update: Update<B>): Promise<Accumulated> {
  const { batches } = update;
  using figures = new LoggedFigures();
  const sums: Gradients = {};
  const losses: Record<string, number> = {};
  try {
    for (const at of batches.keys()) {
      const result = await differentiate(update, at, figures);
      for (const [name, value] of Object.entries(result.losses)) losses[name] = (losses[name] ?? 0) + value;
      for (const [path, gradient] of Object.entries(result.gradients)) {
        const earlier = sums[path];
        sums[path] = earlier ? tf.add(earlier, gradient) : gradient;
        if (earlier) disposeAll([earlier, gradient]);
      }
    }
    if (Object.keys(sums).length === 0)
      throw new VtgError('INVALID_ARGUMENT', 'The loss depends on no trainable parameter.');
    const squares = tidy(() => sumOfSquares(Object.values(sums)));
    const norm = Math.sqrt((await squares.data().finally(() => squares.dispose()))[0]);
    if (!Number.isFinite(norm)) {
      throw new NonFiniteError(`the gradient is ${norm} on ${batches.map((batch) => batch.describe()).join('; ')}`);
    }
    return { gradients: sums, losses, norm, figures: await figures.means() };
  } catch (error) {
    disposeAll(sums);
    throw error;
  }
}
