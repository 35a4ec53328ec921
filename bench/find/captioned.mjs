// QVHighlights' captioned videos as indexes that a finder opens, alone or joined into long ones.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { encodeSafetensors } from '@vtg/core';
import { openFeatures } from '@vtg/core/node';
import { parseAnnotations } from '@vtg/metrics';
import { qvhighlights } from '../accuracy/data-sets.mjs';

export const TWO_HOURS = 48;
export const store = await openFeatures((await qvhighlights()).train.features);

export function readQueries(name) {
  const text = readFileSync(join(process.env.VTG_DATA, 'qvhighlights', name), 'utf8');
  return parseAnnotations(text).annotations;
}

/** Queries in runs of at most `size`, of nearly equal length. */
export function inRuns(queries, size) {
  const count = Math.ceil(queries.length / size);
  const edge = (at) => Math.round((at * queries.length) / count);
  return Array.from({ length: count }, (_, at) => queries.slice(edge(at), edge(at + 1)));
}

export function concatenated(parts) {
  const [{ dim, step, encoder }] = parts;
  const steps = parts.reduce((sum, part) => sum + part.steps, 0);
  const values = new Float32Array(steps * dim);
  let at = 0;
  for (const part of parts) {
    values.set(part.values, at);
    at += part.values.length;
  }
  return { values, steps, dim, step, duration: steps * step, encoder };
}

/** The queries' videos one after another, each once, and the queries in the times of the whole. */
export async function joined(queries) {
  const [starts, parts] = [new Map(), []];
  let steps = 0;
  for (const { video, duration } of queries) {
    if (starts.has(video)) continue;
    starts.set(video, steps * store.step);
    parts.push(await store.read(video, duration));
    steps += parts.at(-1).steps;
  }
  const features = concatenated(parts);
  const { duration } = features;
  const placed = queries.map(({ id, query, video, spans, origin }) => {
    const shift = starts.get(video);
    return {
      id,
      query,
      video,
      origin,
      duration,
      spans: spans.map(({ start, end }) => ({ start: start + shift, end: end + shift })),
    };
  });
  return { features, queries: placed };
}

/** The steps from `first` up to `end`. */
export function part({ values, dim, step, encoder }, first, end) {
  return {
    values: values.subarray(first * dim, end * dim),
    steps: end - first,
    dim,
    step,
    duration: (end - first) * step,
    encoder,
  };
}

/** Each query with a video of another run, whose source it does not share. */
export function mismatched(runs) {
  const source = ({ video }) => video.slice(0, 11);
  return runs.map((run, at) => {
    const others = runs[(at + (runs.length >> 1)) % runs.length];
    return others.filter((query) => run.every((own) => source(own) !== source(query)));
  });
}

/** Features as the index file of docs/formats.md. */
export function toIndex({ values, steps, dim, step, duration, encoder }) {
  const about = { format: 1, duration, step, tracks: [{ reads: 'words', encoder }], cues: [] };
  return encodeSafetensors({ words: { shape: [steps, dim], values } }, { 'vtg.index': JSON.stringify(about) });
}
