// The accuracy of createFinder on real pictures: the reels, alone and joined, and nine Charades videos. See docs/results.md.
//   VTG_DATA=... pnpm bench:find-reels [--split val]
import { parseArgs } from 'node:util';
import { Rng } from '@vtg/core';
import { openFeatures } from '@vtg/core/node';
import { createFinder } from '@vtg/pipeline';
import { cachedEncoder } from './find/cached-encoder.mjs';
import { byVideo, dataFile, inJoinedTimes, readQueries, SIGLIP } from './find/data.mjs';
import { concatenated, frameFeatures, toIndex } from './find/frames.mjs';
import { answered, ask, printRejection, printScores } from './find/report.mjs';

const { split } = parseArgs({ options: { split: { type: 'string', default: 'test' } } }).values;
const finder = await createFinder({ clip: await cachedEncoder(SIGLIP, 'frames') });

const askOf = async (features, queries) => ask(finder, await finder.open(toIndex(features)), queries);

async function askEach(store, queries) {
  const answers = [];
  for (const own of byVideo(queries)) answers.push(...(await askOf(await store.read(own[0].video), own)));
  return answers;
}

/** Each query gets the sentence of another, drawn from the whole set. */
function shuffled(queries) {
  const sentences = new Rng(0).shuffled(queries.map(({ query }) => query));
  return queries.map((one, at) => ({ ...one, query: sentences[at] }));
}

/** Each video gets the queries of the next. */
function ofNextVideo(queries) {
  const groups = byVideo(queries);
  return groups.flatMap(([{ video }], at) => groups[(at + 1) % groups.length].map((one) => ({ ...one, video })));
}

async function scoreVideos(label, store, queries) {
  const present = await askEach(store, queries);
  printScores(label, queries, present);
  printScores(`${label}, shuffled`, queries, await askEach(store, shuffled(queries)));
  printRejection(label, present, await askEach(store, ofNextVideo(queries)));
}

async function scoreJoined(store, queries) {
  const videos = byVideo(queries).map(([{ video }]) => video);
  const parts = await Promise.all(videos.map((video) => store.read(video)));
  const features = concatenated(parts);
  const truth = inJoinedTimes(queries, new Map(videos.map((video, at) => [video, parts[at].steps])));
  const label = `Joined, ${Math.round(features.duration / 60)} minutes`;
  const answers = await askOf(features, truth);
  printScores(label, truth, answers);
  printScores(`${label}, shuffled`, truth, await askOf(features, shuffled(truth)));
  console.log(`${label}: answered when present ${answered(answers)}%`);
}

function cosine(a, b) {
  const dot = (x, y) => x.reduce((sum, value, at) => sum + value * y[at], 0);
  return dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
}

async function compareWithTransformers(store, queries) {
  const reference = await openFeatures(dataFile('reels/features'));
  const cosines = [];
  for (const [{ video, duration }] of byVideo(queries)) {
    const [ours, theirs] = [await store.read(video), await reference.read(video, duration)];
    const row = ({ values, dim }, at) => values.subarray(at * dim, (at + 1) * dim);
    for (let at = 0; at < Math.min(ours.steps, theirs.steps); at++)
      cosines.push(cosine(row(ours, at), row(theirs, at)));
  }
  cosines.sort((a, b) => a - b);
  const [median, lowest] = [cosines[cosines.length >> 1], cosines[0]].map((value) => value.toFixed(4));
  console.log(`Cosine with Transformers' vectors, ${cosines.length} frames: median ${median}, lowest ${lowest}`);
}

const queries = readQueries(`reels/${split}.jsonl`);
const reels = await frameFeatures('reels/videos', queries);
await scoreVideos('Reels', reels, queries);
await scoreJoined(reels, queries);
if (split === 'test') {
  await compareWithTransformers(reels, queries);
  const charades = readQueries('videos/queries.jsonl');
  await scoreVideos('Charades', await frameFeatures('videos', charades), charades);
}
await finder.dispose();
