// Pieces of the reels as visual tokens, in the form of the other accuracy benchmarks' data sets.
import { join } from 'node:path';
import { Rng } from '@vtg/core';
import { openFeatures } from '@vtg/core/node';
import { extractFeatures } from '@vtg/pipeline/node';
import { RUNS } from '../accuracy/runs.mjs';
import { dataFile } from '../find/data.mjs';
import { readRecords, writeRecords } from '../json-lines.mjs';
import { cutPieces, writePieces } from './pieces.mjs';

const STEP = 4;

/** A training piece has this many queries, which are one batch. */
const BATCH = 16;

/** Sampling takes two more passes for each model, so it is done on the first pieces of the test split alone. */
const SAMPLED_PIECES = 21;

/** @param cuts - How often each training reel is cut. Each cut makes 135 updates. */
export async function reelPieces(reasoner, cuts) {
  const folder = join(RUNS, 'vlm', reasoner.split('/').at(-1));
  const name = join('vlm', reasoner.split('/').at(-1), `cuts-${cuts}`);
  const [train, val, test] = ['train', 'val', 'test'].map((split) =>
    cutPieces({
      clips: readRecords(dataFile(`reels/${split}-clips.jsonl`)),
      queries: readRecords(dataFile(`reels/${split}.jsonl`)),
      step: STEP,
      rng: new Rng(0),
      ...(split === 'train' ? { cuts, queriesOf: () => BATCH } : { queriesOf: (clips) => 2 * clips }),
    }),
  );
  const all = [...train, ...val, ...test];
  const videos = [...new Set(all.map(({ reel }) => dataFile(`reels/videos/${reel}.mp4`)))];
  const out = join(folder, 'reels');
  console.error(`Extracting to ${out}.`);
  const { failed } = await extractFeatures(videos, { reasoner, step: STEP, skipSimilar: false, out });
  if (failed.length > 0) throw failed[0];
  const features = join(RUNS, name, 'features');
  await writePieces(all, await openFeatures(out), features);

  const files = Object.entries({ train, val, test, sampled: test.slice(0, SAMPLED_PIECES) }).map(([split, pieces]) => {
    const path = join(RUNS, name, `${split}.jsonl`);
    const records = pieces.flatMap(({ queries }) => queries);
    writeRecords(path, records);
    return [split, path];
  });
  const queries = Object.fromEntries(files);
  return {
    name,
    set: [`batchSize=${BATCH}`],
    train: { train: queries.train, val: queries.val, features },
    predict: { features, top: 1 },
    queries,
    testPieces: test,
  };
}
