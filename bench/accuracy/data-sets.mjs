import { join } from 'node:path';
import { extractFeatures, openTextModel } from '@vtg/pipeline/node';
import { readRecords, writeRecords } from '../json-lines.mjs';
import { writeQuerySets } from '../open-vocabulary/sets.mjs';
import { RUNS } from './runs.mjs';

const { VTG_DATA } = process.env;
if (!VTG_DATA) throw new Error('Set VTG_DATA to the folder of data sets; see docs/data.md.');

export const MINILM = 'sentence-transformers/all-MiniLM-L6-v2';
const SIGLIP = 'google/siglip-base-patch16-224';

/** The files that `writeQuerySets` makes for one data set, by their names within it. */
function writtenSets(dataSet, wording) {
  const folder = join(RUNS, 'queries');
  writeQuerySets(VTG_DATA, folder);
  const names = ['shuffled', wording, `${wording}-shuffled`];
  return Object.fromEntries(names.map((name) => [name, join(folder, `${dataSet}-${name}.jsonl`)]));
}

/** Makes the features that are not there yet, one for each 2 s, with no shortcut. */
async function extract(inputs, options) {
  console.error(`Extracting to ${options.out}.`);
  const { failed } = await extractFeatures(inputs, { step: 2, dtype: 'f32', skipSimilar: false, ...options });
  if (failed.length > 0) throw failed[0];
}

// A data set has the flags of `vtg train` and `vtg predict`, and the query files that a run may be asked.
// Its epochs make 500 to 650 updates, and each model is tried at each of its rates.

export function charades() {
  const file = (name) => join(VTG_DATA, 'charades', name);
  const features = file('features');
  return {
    name: 'charades',
    epochs: 4,
    rates: '0.002,0.004,0.008',
    train: { train: file('train.jsonl'), val: file('val.jsonl'), features, text: file('glove.txt') },
    predict: { features, top: 1 },
    queries: {
      'test-iid': file('test-iid.jsonl'),
      'test-ood': file('test-ood.jsonl'),
      ...writtenSets('charades', 'rewritten'),
    },
  };
}

export async function qvhighlights() {
  const file = (name) => join(VTG_DATA, 'qvhighlights', name);
  const features = join(RUNS, 'qvhighlights/features');
  const captions = [file('captions-test.jsonl.gz'), file('captions-val.jsonl.gz')];
  // A few captions are longer than the model's usual 256 tokens.
  await extract(captions, { text: MINILM, textSettings: { maxTokens: 512 }, out: features });
  return {
    name: 'qvhighlights',
    epochs: 6,
    rates: '0.002,0.004',
    train: { train: file('highlight_test_with_gt.jsonl'), features, text: MINILM },
    predict: { features, format: 'qvhighlights' },
    queries: { val: file('highlight_val_release.jsonl'), ...writtenSets('qvhighlights', 'paraphrased') },
  };
}

/** `actions` are the spans of the nine Charades videos, in the same features. */
export async function reels() {
  const file = (name) => join(VTG_DATA, 'reels', `${name}.jsonl`);
  const queries = Object.fromEntries(['val', 'test', 'test-unseen'].map((name) => [name, file(name)]));
  const [features, actions] = [join(RUNS, 'reels/features'), join(VTG_DATA, 'videos/queries.jsonl')];
  const videosOf = (folder, files) => [
    ...new Set(files.flatMap((path) => readRecords(path)).map(({ vid }) => join(VTG_DATA, folder, `${vid}.mp4`))),
  ];
  const videos = [
    ...videosOf('reels/videos', [file('train'), queries.val, queries.test]),
    ...videosOf('videos', [actions]),
  ];
  await extract(videos, { clip: SIGLIP, out: features });

  // One training query is longer than SigLIP's 64 tokens, and is cut.
  const encoder = await openTextModel(SIGLIP);
  const training = readRecords(file('train'));
  for (const record of training) record.query = await encoder.truncate(record.query, 'query');
  const train = join(RUNS, 'reels/train.jsonl');
  writeRecords(train, training);
  // The runs then find every query in the cache.
  for (const path of [train, ...Object.values(queries)])
    await encoder.encode(readRecords(path).map(({ query }) => query));
  await encoder.unload();
  return {
    name: 'reels',
    epochs: 1,
    rates: '0.002,0.004',
    // A reel has ten events.
    poolSizes: [8, 16],
    train: { train, val: queries.val, features, text: SIGLIP },
    predict: { features, top: 1 },
    queries,
    actions,
  };
}
