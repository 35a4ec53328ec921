// The accuracy of createFinder on real pictures: the reels, alone and joined, and nine Charades videos. It also
// shows what the types of weights and the skipping of frames cost. See docs/results.md.
//   VTG_DATA=... pnpm bench:find-reels [--split val] [--only accuracy,types,skipping] [--bf16-reels 2]
import { parseArgs } from 'node:util';
import { Rng } from '@vtg/core';
import { openFeatures } from '@vtg/core/node';
import { createFinder } from '@vtg/pipeline';
import { cachedEncoder } from './find/cached-encoder.mjs';
import { byVideo, dataFile, inJoinedTimes, readQueries, SIGLIP } from './find/data.mjs';
import { askEach, concatenated, cosinesBetween, frameFeatures, toIndex } from './find/frames.mjs';
import { answered, ask, printCosines, printRejection, printScores } from './find/report.mjs';
import { compareSkipping } from './find/skipping.mjs';
import { compareTypes } from './find/types.mjs';

const {
  split,
  only,
  'bf16-reels': bf16Reels,
} = parseArgs({
  options: {
    split: { type: 'string', default: 'test' },
    only: { type: 'string', default: 'accuracy,types,skipping' },
    'bf16-reels': { type: 'string', default: '2' },
  },
}).values;
const clip = await cachedEncoder(SIGLIP, 'frames');
const finder = await createFinder({ clip });

const askOf = async (features, queries) => ask(finder, await finder.open(toIndex(features)), queries);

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
  const present = await askEach(finder, store, queries);
  printScores(label, queries, present);
  printScores(`${label}, shuffled`, queries, await askEach(finder, store, shuffled(queries)));
  printRejection(label, present, await askEach(finder, store, ofNextVideo(queries)));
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

async function scoreDefaults(queries) {
  const reels = await frameFeatures('reels/videos', queries, clip);
  await scoreVideos('Reels', reels, queries);
  await scoreJoined(reels, queries);
  if (split !== 'test') return;
  const reference = await openFeatures(dataFile('reels/features'));
  printCosines("Against Transformers' vectors", await cosinesBetween(reels, reference, queries));
  const charades = readQueries('videos/queries.jsonl');
  await scoreVideos('Charades', await frameFeatures('videos', charades, clip), charades);
}

const queries = readQueries(`reels/${split}.jsonl`);
const PARTS = {
  accuracy: () => scoreDefaults(queries),
  types: () => compareTypes(queries, clip, Number(bf16Reels)),
  skipping: () => compareSkipping(queries, clip),
};
for (const part of only.split(',')) await PARTS[part]();
await finder.dispose();
