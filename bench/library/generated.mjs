// Any number of hours of vectors, made from a split's reels. A scene is one real clip with half of its variance replaced by
// that of three others, so the scenes vary in the directions that real frames do, and no two are the same.
import { Rng } from '@vtg/core';
import { dataFile, STEP } from '../find/data.mjs';
import { readRecords } from '../json-lines.mjs';
import { readReels, toVectors } from './reels.mjs';

export const VIDEOS_AN_HOUR = 6;
const STEPS = 3600 / VIDEOS_AN_HOUR / STEP;

/** Their squares add up to 1. */
const [OWN, OTHER] = [Math.sqrt(1 / 2), Math.sqrt(1 / 6)];

/** A hundredth of the videos are in each group. */
export const groupOf = (number) => number % 100;

export async function generator(split) {
  const { reels, queries } = await readReels(split);
  const [{ dim }] = reels[0].vectors.tracks;
  const clips = readRecords(dataFile(`reels/${split}-clips.jsonl`)).map(({ vid, start, end }) => {
    const [{ values }] = reels.find(({ id }) => id === vid).vectors.tracks;
    return Array.from({ length: (end - start) / STEP }, (_, at) =>
      values.slice((start / STEP + at) * dim, (start / STEP + at + 1) * dim),
    );
  });
  const frames = clips.flat();
  const mean = new Float32Array(dim).map((_, i) => frames.reduce((sum, frame) => sum + frame[i], 0) / frames.length);
  for (const frame of frames) for (let i = 0; i < dim; i++) frame[i] -= mean[i];

  /** Writes a frame of unit length, and gives its cosine with the real frame `own`. */
  function mix(row, own, [a, b, c], [x, y, z]) {
    let [squared, product] = [0, 0];
    for (let i = 0; i < dim; i++) {
      const value = mean[i] + OWN * own[i] + x * a[i] + y * b[i] + z * c[i];
      row[i] = value;
      squared += value * value;
      product += value * (mean[i] + own[i]);
    }
    const scale = 1 / Math.sqrt(squared);
    for (let i = 0; i < dim; i++) row[i] *= scale;
    return product * scale;
  }

  /** The video of a number, and the mean cosine of its frames with their real ones. */
  function video(number) {
    const rng = new Rng(number);
    const pick = () => clips[rng.integer(0, clips.length - 1)];
    const values = new Float32Array(STEPS * dim);
    let likeness = 0;
    for (let step = 0; step < STEPS; ) {
      const [own, ...others] = [pick(), pick(), pick(), pick()];
      const weights = others.map(() => (rng.uniform() < 0.5 ? -OTHER : OTHER));
      for (let at = 0; at < own.length && step < STEPS; at++, step++) {
        const beside = others.map((clip) => clip[Math.floor((at * clip.length) / own.length)]);
        likeness += mix(values.subarray(step * dim, (step + 1) * dim), own[at], beside, weights) / STEPS;
      }
    }
    return { vectors: toVectors({ values, steps: STEPS, dim, step: STEP, duration: STEPS * STEP }), likeness };
  }

  // One caption of each clip.
  const captions = new Map(queries.map(({ id, query }) => [`${id}`.split('-')[0], query]));
  return { video, sentences: [...captions.values()] };
}
