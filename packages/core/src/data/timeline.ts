import type { FeatureStore, Features } from '../contracts.js';
import { type StepSpan, stepsWithin, toSeconds } from '../spans/time-base.js';
import { gatherTokens, sliceTokens, withoutTokens } from './visual-tokens.js';

/** The features of a run of steps, as a video of its own. The values are shared, not copied. */
export function crop(features: Features, run: StepSpan): Features {
  const { start, end } = toSeconds(run, features);
  const values = features.values.subarray(run.first * features.dim, (run.last + 1) * features.dim);
  const tokens = sliceTokens(features, run.first, run.last + 1);
  return { ...features, ...tokens, values, steps: run.last - run.first + 1, duration: end - start };
}

/** Drops the rows that start after the video has ended, which extractors often add. */
export function trim(features: Features): Features {
  const steps = Math.min(features.steps, stepsWithin(features.duration, features.step));
  return {
    ...features,
    ...sliceTokens(features, 0, steps),
    steps,
    values: features.values.subarray(0, steps * features.dim),
  };
}

/**
 * The features on another grid. Each new row is the mean over the time that it covers; the last old row lasts for ever.
 * A mean of visual tokens shows no picture, so each new step takes those of the old step at its middle.
 */
export function resample(features: Features, steps: number, step: number): Features {
  if (steps === features.steps && step === features.step) return features;
  const { values, dim } = features;
  const final = features.steps - 1;
  const ratio = step / features.step;
  const pooled = new Float32Array(steps * dim);
  for (let row = 0; row < steps; row++) {
    const [from, to] = [row * ratio, (row + 1) * ratio];
    for (let old = Math.floor(from); old < to; old++) {
      const share = (Math.min(to, old + 1) - Math.max(from, old)) / ratio;
      const [source, target] = [Math.min(old, final) * dim, row * dim];
      for (let i = 0; i < dim; i++) pooled[target + i] += share * values[source + i];
    }
  }
  const middles = Array.from({ length: steps }, (_, row) => Math.min(Math.floor((row + 0.5) * ratio), final));
  return { ...features, ...gatherTokens(features, middles), values: pooled, steps, step };
}

/** Pools a video that has more than `maxSteps` steps down to that many. No row is dropped. */
export function poolTo(features: Features, maxSteps: number): Features {
  if (features.steps <= maxSteps) return features;
  return resample(features, maxSteps, Math.min(features.steps * features.step, features.duration) / maxSteps);
}

/**
 * Several kinds of features side by side, as one wider kind. The others are resampled to the steps of the first. Of visual
 * tokens, only the mean is kept.
 */
export function joinFeatures(stores: readonly FeatureStore[]): FeatureStore {
  if (stores.length === 0) throw new RangeError('joinFeatures: there is nothing to join.');
  const [first, ...others] = stores;
  if (others.length === 0) return first;
  const encoder = stores.some((store) => store.encoder)
    ? stores.map((store) => store.encoder ?? '?').join(' + ')
    : undefined;
  return {
    location: stores.map((store) => store.location).join(' + '),
    encoder,
    step: first.step,
    videos: first.videos,
    parts: stores,
    async read(video, duration) {
      const base = withoutTokens(await first.read(video, duration));
      const rest = await Promise.all(others.map((store) => store.read(video, base.duration)));
      const parts = [base, ...rest.map((part) => resample(withoutTokens(part), base.steps, base.step))];
      const dim = parts.reduce((sum, part) => sum + part.dim, 0);
      const values = new Float32Array(base.steps * dim);
      for (let row = 0, at = 0; row < base.steps; row++) {
        for (const part of parts) {
          values.set(part.values.subarray(row * part.dim, (row + 1) * part.dim), at);
          at += part.dim;
        }
      }
      return { ...base, values, dim, encoder };
    },
  };
}
