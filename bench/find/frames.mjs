// SigLIP's vectors of real videos, made once and kept in runs/, as indexes that a finder opens.
import { join } from 'node:path';
import { encodeSafetensors } from '@vtg/core';
import { openFeatures } from '@vtg/core/node';
import { extractFeatures } from '@vtg/pipeline/node';
import { RUNS } from '../accuracy/runs.mjs';
import { byVideo, dataFile, STEP } from './data.mjs';
import { ask } from './report.mjs';

/**
 * The features of the queries' videos, which lie in `folder` of the data sets.
 *
 * @param clip - A `cachedEncoder`.
 */
export async function frameFeatures(folder, queries, clip, skipSimilar = true) {
  const out = join(RUNS, 'find/frames', `${clip.dtype}${skipSimilar ? '' : '-no-skip'}`, folder);
  const videos = byVideo(queries).map(([{ video }]) => dataFile(`${folder}/${video}.mp4`));
  const { failed } = await extractFeatures(videos, { clip, step: STEP, out, skipSimilar });
  if (failed.length > 0) throw failed[0];
  return openFeatures(out);
}

export const rowOf = ({ values, dim }, at) => values.subarray(at * dim, (at + 1) * dim);

function cosine(a, b) {
  const dot = (x, y) => x.reduce((sum, value, at) => sum + value * y[at], 0);
  return dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
}

/** The cosine between two stores' vectors at each step of the queries' videos, from the lowest. */
export async function cosinesBetween(store, other, queries) {
  const cosines = [];
  for (const [{ video, duration }] of byVideo(queries)) {
    const [ours, theirs] = [await store.read(video), await other.read(video, duration)];
    for (let at = 0; at < Math.min(ours.steps, theirs.steps); at++)
      cosines.push(cosine(rowOf(ours, at), rowOf(theirs, at)));
  }
  return cosines.sort((a, b) => a - b);
}

export function concatenated(parts) {
  const [{ dim, step, encoder }] = parts;
  const values = Float32Array.from(parts.flatMap((part) => [...part.values]));
  const steps = values.length / dim;
  return { values, steps, dim, step, duration: steps * step, encoder };
}

/** Features as an index file, in the first and simplest version of its format. */
export function toIndex({ values, steps, dim, step, duration, encoder }) {
  const about = { format: 1, duration, step, tracks: [{ reads: 'frames', encoder }], cues: [] };
  return encodeSafetensors({ frames: { shape: [steps, dim], values } }, { 'vtg.index': JSON.stringify(about) });
}

/** A finder's answers to the queries of each video in a store. */
export async function askEach(finder, store, queries) {
  const answers = [];
  for (const own of byVideo(queries))
    answers.push(...(await ask(finder, await finder.open(toIndex(await store.read(own[0].video))), own)));
  return answers;
}
