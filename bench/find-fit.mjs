// Fits the default encoders' calibrations, on splits that are reported nowhere: the val reels and QVHighlights' test split.
// The results belong in packages/models/src/encoders/calibrations.ts.
//   VTG_DATA=... pnpm bench:find-fit
import { fitCalibration } from '@vtg/core';
import { cachedEncoder } from './find/cached-encoder.mjs';
import { readCaptions } from './find/captions.mjs';
import { MINILM, MULTILINGUAL, readQueries, SIGLIP, STEP } from './find/data.mjs';
import { frameFeatures } from './find/frames.mjs';

/** The multilingual model is twice as slow, so it is fitted on every fifth query. */
const MULTILINGUAL_STRIDE = 5;

function print(model, labels, calibration) {
  const rounded = (_, value) => (typeof value === 'number' ? Number(value.toPrecision(3)) : value);
  console.log(`${model}, ${labels.length} queries: ${JSON.stringify(calibration, rounded)}`);
}

async function fitOnReels(model) {
  const labels = readQueries('reels/val.jsonl');
  const text = await cachedEncoder(model, 'frames');
  const features = await frameFeatures('reels/videos', labels, text);
  print(model, labels, await fitCalibration(labels, { features, text, sceneChange: 0.2 }));
}

async function fitOnCaptions(model, stride = 1) {
  const labels = readQueries('qvhighlights/highlight_test_with_gt.jsonl').filter((_, at) => at % stride === 0);
  const captionsOf = readCaptions('test');
  const text = await cachedEncoder(model, 'qvhighlights-test');
  async function read(video) {
    const captions = await Promise.all(captionsOf.get(video).map((caption) => text.truncate(caption, 'passage')));
    const values = new Float32Array(captions.length * text.dim);
    for (const [at, { sentence }] of (await text.encodePassages(captions)).entries())
      values.set(sentence, at * text.dim);
    return { values, steps: captions.length, dim: text.dim, step: STEP, duration: captions.length * STEP };
  }
  print(model, labels, await fitCalibration(labels, { features: { read }, text, genericPenalty: true }));
}

await fitOnReels(SIGLIP);
await fitOnCaptions(MINILM);
await fitOnCaptions(MULTILINGUAL, MULTILINGUAL_STRIDE);
