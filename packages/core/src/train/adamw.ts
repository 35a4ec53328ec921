import * as tf from '@tensorflow/tfjs';
import { VtgError } from '@vtg/metrics';
import { download, isUnder } from '../nn/module.js';
import { hasFused } from '../ops/fused.js';
import { disposeAll } from '../ops/tidy.js';
import { adamwUpdate, adamwUpdateAll } from '../ops/updates.js';
import type { TrainerState } from './contracts.js';
import { type TrainerSettings, trainerSettings } from './settings.js';

/** Options of {@link AdamW}. */
export type AdamWOptions = Partial<Pick<TrainerSettings, 'weightDecay' | 'beta1' | 'beta2' | 'epsilon' | 'groups'>>;

/** What {@link AdamW} needs to go on from where it stopped. */
export type AdamWState = Pick<TrainerState, 'moments' | 'updates'>;

interface Slot {
  readonly parameter: tf.Variable;
  readonly rateScale: number;
  readonly weightDecay: number;
  moments?: tf.Tensor;
  updates: number;
}

/** Takes over a new weight and its moments. */
function replace(slot: Slot, weight: tf.Tensor, moments: tf.Tensor): void {
  slot.parameter.assign(weight);
  weight.dispose();
  slot.moments?.dispose();
  slot.moments = tf.keep(moments);
}

/** AdamW as in PyTorch. Unlike tfjs's optimisers it keeps its state by name, so a step may leave parameters out. */
export class AdamW implements Disposable {
  private readonly slots = new Map<string, Slot>();
  private readonly constants: Pick<TrainerSettings, 'beta1' | 'beta2' | 'epsilon'>;

  constructor(parameters: Readonly<Record<string, tf.Variable>>, options: AdamWOptions = {}) {
    const { beta1, beta2, epsilon, weightDecay, groups } = trainerSettings(options);
    const stray = groups
      .flatMap(({ paths }) => paths)
      .find((prefix) => !Object.keys(parameters).some((path) => isUnder(path, prefix)));
    if (stray !== undefined)
      throw new VtgError('INVALID_ARGUMENT', `A parameter group names "${stray}", but no parameter lies under it.`);
    this.constants = { beta1, beta2, epsilon };
    for (const [path, parameter] of Object.entries(parameters)) {
      const group = groups.find(({ paths }) => paths.some((prefix) => isUnder(path, prefix)));
      const decay = group?.weightDecay ?? (parameter.rank > 1 ? weightDecay : 0);
      this.slots.set(path, { parameter, rateScale: group?.rateScale ?? 1, weightDecay: decay, updates: 0 });
    }
  }

  /**
   * Updates each parameter that has a gradient.
   *
   * @param gradientScale - Multiplies every gradient first, as clipping needs.
   */
  step(gradients: Readonly<Record<string, tf.Tensor>>, rate: number, gradientScale = 1): void {
    if (hasFused('VtgAdamWAll') && Object.keys(gradients).length > 0) {
      this.stepAll(gradients, rate, gradientScale).dispose();
      return;
    }
    const { beta1, beta2, epsilon } = this.constants;
    for (const path in gradients) {
      const slot = this.slot(path);
      const { parameter, weightDecay } = slot;
      slot.moments ??= tf.keep(tf.zeros([2, ...parameter.shape]));
      const numbers = {
        beta1,
        beta2,
        epsilon,
        weightDecay,
        gradientScale,
        rate: rate * slot.rateScale,
        step: ++slot.updates,
      };
      const [weight, moments] = adamwUpdate(parameter, gradients[path], slot.moments, numbers);
      replace(slot, weight, moments);
    }
  }

  /**
   * {@link step} in one kernel, which also clips. It gives the sum of the squares of the gradients.
   *
   * @internal For the trainer.
   */
  stepAll(
    gradients: Readonly<Record<string, tf.Tensor>>,
    rate: number,
    gradientScale: number,
    clip?: number,
  ): tf.Scalar {
    const slots = Object.keys(gradients).map((path) => this.slot(path));
    const all = Object.values(gradients).map((gradient, at) => {
      const slot = slots[at];
      slot.moments ??= tf.keep(tf.zeros([2, ...slot.parameter.shape]));
      return { weight: slot.parameter, gradient, moments: slot.moments };
    });
    const each = slots.map((slot) => ({
      rate: rate * slot.rateScale,
      weightDecay: slot.weightDecay,
      step: ++slot.updates,
    }));
    const results = adamwUpdateAll(all, { ...this.constants, gradientScale, clip, each });
    for (const [at, slot] of slots.entries()) replace(slot, results[at], results[slots.length + at]);
    return results[2 * slots.length] as tf.Scalar;
  }

  /** A copy of each parameter's moments and count of updates, for `restore`. */
  async state(): Promise<AdamWState> {
    const used = [...this.slots].flatMap(([path, { moments, updates }]) =>
      moments ? [{ path, moments, updates }] : [],
    );
    return {
      updates: Object.fromEntries(used.map(({ path, updates }) => [path, updates])),
      moments: await download(Object.fromEntries(used.map(({ path, moments }) => [path, moments]))),
    };
  }

  /** Replaces the state with one that `state` gave. */
  restore({ moments, updates }: AdamWState): void {
    this.dispose();
    for (const [path, { values }] of Object.entries(moments)) {
      const slot = this.slot(path);
      slot.moments = tf.keep(tf.tensor(values.slice(), [2, ...slot.parameter.shape]));
      slot.updates = updates[path];
    }
  }

  /** Frees the running means. The parameters stay the caller's. */
  dispose(): void {
    for (const slot of this.slots.values()) {
      disposeAll(slot.moments);
      Object.assign(slot, { moments: undefined, updates: 0 });
    }
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  private slot(path: string): Slot {
    const slot = this.slots.get(path);
    if (!slot) throw new RangeError(`AdamW: there is no parameter named ${path}.`);
    return slot;
  }
}
