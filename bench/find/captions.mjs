// QVHighlights' videos as lists of captions, alone or joined into long ones.
import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { sourceOfClip } from '@vtg/metrics';
import { dataFile, inJoinedTimes, STEP } from './data.mjs';

/** The number of videos in two hours. */
export const TWO_HOURS = 48;

/** Each video's captions. */
export function readCaptions(split) {
  const lines = `${gunzipSync(readFileSync(dataFile(`qvhighlights/captions-${split}.jsonl.gz`)))}`.trim().split('\n');
  return new Map(lines.map((line) => JSON.parse(line)).map(({ vid, captions }) => [vid, captions]));
}

/** Captions as a source for a finder. */
export function toTranscript(captions) {
  const cues = captions.map((text, at) => ({ start: at * STEP, end: (at + 1) * STEP, text }));
  return { cues, duration: captions.length * STEP };
}

/** Queries in runs of at most `size`, of nearly equal length. */
export function inRuns(queries, size) {
  const count = Math.ceil(queries.length / size);
  const edge = (at) => Math.round((at * queries.length) / count);
  return Array.from({ length: count }, (_, at) => queries.slice(edge(at), edge(at + 1)));
}

/** The captions of the queries' videos one after another, each video once, and the queries in the times of the whole. */
export function joined(queries, captionsOf) {
  const videos = [...new Set(queries.map(({ video }) => video))];
  const steps = new Map(videos.map((video) => [video, captionsOf.get(video).length]));
  return { captions: videos.flatMap((video) => captionsOf.get(video)), queries: inJoinedTimes(queries, steps) };
}

/** For each run, the queries of another run whose source videos it does not share. */
export function mismatched(runs) {
  return runs.map((run, at) => {
    const sources = new Set(run.map(({ video }) => sourceOfClip(video)));
    return runs[(at + (runs.length >> 1)) % runs.length].filter(({ video }) => !sources.has(sourceOfClip(video)));
  });
}
