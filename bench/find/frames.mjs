// SigLIP's vectors of real videos, made once and kept in runs/, as indexes that a finder opens.
import { join } from 'node:path';
import { encodeSafetensors } from '@vtg/core';
import { openFeatures } from '@vtg/core/node';
import { extractFeatures } from '@vtg/pipeline/node';
import { RUNS } from '../accuracy/runs.mjs';
import { byVideo, dataFile, SIGLIP, STEP } from './data.mjs';

/** The features of the queries' videos, which lie in `folder` of the data sets. */
export async function frameFeatures(folder, queries) {
  const out = join(RUNS, 'find/frames', folder);
  const videos = byVideo(queries).map(([{ video }]) => dataFile(`${folder}/${video}.mp4`));
  const { failed } = await extractFeatures(videos, { clip: SIGLIP, step: STEP, out, threads: 1 });
  if (failed.length > 0) throw failed[0];
  return openFeatures(out);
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
