import { z } from 'zod';
import { validate } from '../validate.js';

/** Parameters that train differently from the rest. A parameter belongs to the first group that names it. */
export interface ParameterGroup {
  /** Dotted paths. Each stands for all parameters under it. */
  readonly paths: readonly string[];
  /** Multiplies the learning rate. Default 1. */
  readonly rateScale?: number;
  /** Replaces the trainer's weight decay, also for biases and norms. */
  readonly weightDecay?: number;
}

/** How {@link train} optimises, and which epoch it keeps. */
export interface TrainerSettings {
  /** The passes through the training data. Default 15. */
  readonly epochs: number;
  /**
   * Epochs before those, with a schedule of their own and no validation. The context says `leadIn`, so that a model
   * can train its cheap parts alone in them. Default 0.
   */
  readonly leadIn: number;
  /** An epoch goes through the data as often as it takes to have this many batches. Default 1: once. */
  readonly minBatches: number;
  /** Decides the order of batches, the crops and the dropout. Default 0. */
  readonly seed: number;
  /** The peak learning rate. Default 1e-3. */
  readonly rate: number;
  /** How the rate falls to 0 after the warm-up, if it does. Default `'linear'`. */
  readonly schedule: 'constant' | 'linear' | 'cosine';
  /** The share of all updates over which the rate rises from 0. Default 0.05. */
  readonly warmup: number;
  /** Vectors, such as biases and norms, have none. Default 0.01. */
  readonly weightDecay: number;
  /** The decay of AdamW's mean of the gradients. Default 0.9. */
  readonly beta1: number;
  /** The decay of AdamW's mean of the squared gradients. Default 0.999. */
  readonly beta2: number;
  /** Is added to the denominator of AdamW's update. Default 1e-8. */
  readonly epsilon: number;
  /** The largest norm of the whole gradient; 0 for no clipping. Default 1. */
  readonly clip: number;
  /** The batches whose gradients are averaged into one update. Default 1. */
  readonly accumulate: number;
  /** Parameters that have a rate or a weight decay of their own. */
  readonly groups: readonly ParameterGroup[];
  /** Dotted paths of parameters that are left as they are. */
  readonly freeze: readonly string[];
  /**
   * The validation score whose highest value picks the weights to keep, or `'last'` for the last epoch's. For `trainModel`
   * it is any score of `vtg score`, such as `'mAP'`, or a figure of the model's `health`. Default `'mIoU'`.
   */
  readonly select: string;
  /** Training stops once this many epochs in a row have not beaten the best score. Default 0: it never stops early. */
  readonly patience: number;
  /** The state is offered for saving after each epoch, and within one after this many seconds. Default 300. */
  readonly saveEvery: number;
}

const amount = z.number().min(0);
const fraction = amount.lt(1);
const group = z.strictObject({
  paths: z.array(z.string()).min(1),
  rateScale: amount.optional(),
  weightDecay: amount.optional(),
});

const schema = z.strictObject({
  epochs: z.int().min(1).default(15),
  leadIn: z.int().min(0).default(0),
  minBatches: z.int().min(1).default(1),
  seed: z.int().default(0),
  rate: amount.default(1e-3),
  schedule: z.enum(['constant', 'linear', 'cosine']).default('linear'),
  warmup: fraction.default(0.05),
  weightDecay: amount.default(0.01),
  beta1: fraction.default(0.9),
  beta2: fraction.default(0.999),
  epsilon: z.number().positive().default(1e-8),
  clip: amount.default(1),
  accumulate: z.int().min(1).default(1),
  groups: z.array(group).default([]),
  freeze: z.array(z.string()).default([]),
  select: z.string().default('mIoU'),
  patience: z.int().min(0).default(0),
  saveEvery: amount.default(300),
});

/** Checks the settings that are given, and fills in the rest. */
export function trainerSettings(given: Partial<TrainerSettings> = {}): TrainerSettings {
  return validate('The trainer settings are wrong', schema, given);
}

/** The learning rate of update `step`, counted from 0, of `steps`. */
export function rateAt({ rate, schedule, warmup }: TrainerSettings, step: number, steps: number): number {
  const rising = Math.floor(warmup * steps);
  if (step < rising) return (rate * (step + 1)) / (rising + 1);
  const done = (step - rising) / (steps - rising);
  return rate * { constant: 1, linear: 1 - done, cosine: (1 + Math.cos(Math.PI * done)) / 2 }[schedule];
}
