// What the finder's benchmarks share: the default models, and ways to read, join and mismatch queries.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseAnnotations } from '@vtg/metrics';

export const SIGLIP = 'google/siglip-base-patch16-224';
export const MINILM = 'sentence-transformers/all-MiniLM-L6-v2';
export const MULTILINGUAL = 'sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2';

/** The seconds of a caption, and from one frame to the next. */
export const STEP = 2;

export const dataFile = (path) => join(process.env.VTG_DATA, path);

export const readQueries = (path) => parseAnnotations(readFileSync(dataFile(path), 'utf8')).annotations;

/** The queries of each video. */
export function byVideo(queries) {
  const groups = new Map(queries.map(({ video }) => [video, []]));
  for (const query of queries) groups.get(query.video).push(query);
  return [...groups.values()];
}

/** Queries in the times of their videos joined. `stepsOf` maps each video to its length, in the order of joining. */
export function inJoinedTimes(queries, stepsOf) {
  const starts = new Map();
  let duration = 0;
  for (const [video, steps] of stepsOf) {
    starts.set(video, duration);
    duration += steps * STEP;
  }
  return queries.map(({ id, query, video, spans, origin }) => {
    const shift = starts.get(video);
    const shifted = spans.map(({ start, end }) => ({ start: start + shift, end: end + shift }));
    return { id, query, video, origin, duration, spans: shifted };
  });
}

/** Model-written queries about Intel's three clips from fixed cameras. They have no spans. */
export const INTEL_QUERIES = Object.entries({
  'bottle-detection': ['a hand picks up a bottle', 'three bottles stand on a table', 'a hand puts a bottle down'],
  'car-detection': ['a white car drives past', 'a red car', 'two cars pass each other', 'an empty car park'],
  'one-by-one-person-detection': [
    'a woman stands at a table',
    'a man stands at a table',
    'someone walks into the room',
    'two people are in the room',
    'an empty room',
  ],
}).flatMap(([video, queries]) => queries.map((query) => ({ id: query, video, query })));
