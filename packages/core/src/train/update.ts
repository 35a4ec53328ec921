import * as tf from '@tensorflow/tfjs';
import { VtgError } from '@vtg/metrics';
import type { Losses, Trainable } from '../contracts.js';
import { expectNoStrayVariables, variableNames } from '../nn/stray-variables.js';
import type { Context } from '../ops/context.js';
import { gradients } from '../ops/gradients.js';
import { disposeAll, tidy } from '../ops/tidy.js';
import { sumOfSquares } from '../ops/updates.js';
import type { PlannedBatch } from './contracts.js';

export type Gradients = Record<string, tf.Tensor>;

/** A loss or gradient that is NaN or infinite. The weights have not been touched. */
export class NonFiniteError extends Error {}

/** The gradient of one batch, and the value of each of its losses. */
async function differentiate<B>(
  model: Trainable<B>,
  parameters: Readonly<Record<string, tf.Tensor>>,
  planned: PlannedBatch<B>,
  context: () => Context,
): Promise<{ gradients: Gradients; losses: Record<string, number> }> {
  const batch = await planned.load();
  const terms: Losses = {};
  let found: Gradients = {};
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
      return entries.map(([, term]) => term).reduce((sum, term) => tf.add(sum, term));
    };
    const result = gradients(total, parameters);
    result.value.dispose();
    found = result.gradients;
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

/**
 * Sums the gradients and losses of the batches of one update, and measures the norm of the summed gradient.
 *
 * @param context - Gives a fresh, equal context each time that it is asked about the same batch.
 */
export async function accumulate<B>(
  model: Trainable<B>,
  parameters: Readonly<Record<string, tf.Tensor>>,
  batches: readonly PlannedBatch<B>[],
  context: (batch: number) => Context,
): Promise<{ gradients: Gradients; losses: Record<string, number>; norm: number }> {
  const sums: Gradients = {};
  const losses: Record<string, number> = {};
  try {
    for (const [at, planned] of batches.entries()) {
      const result = await differentiate(model, parameters, planned, () => context(at));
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
    return { gradients: sums, losses, norm };
  } catch (error) {
    disposeAll(sums);
    throw error;
  }
}
