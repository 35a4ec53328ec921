// What the smaller types of weights cost against float32, with every frame encoded.
import { createFinder } from '@vtg/pipeline';
import { cachedEncoder } from './cached-encoder.mjs';
import { byVideo, INTEL_QUERIES, SIGLIP } from './data.mjs';
import { askEach, cosinesBetween, frameFeatures } from './frames.mjs';
import { printCosines, printScores } from './report.mjs';

async function compare(label, folder, queries, clip, exact) {
  const [own, reference] = [
    await frameFeatures(folder, queries, clip, false),
    await frameFeatures(folder, queries, exact, false),
  ];
  printCosines(`${label}, ${clip.dtype} against f32`, await cosinesBetween(own, reference, queries));
  if (!queries[0].spans) return;
  for (const asking of [exact, clip]) {
    const finder = await createFinder({ clip: asking });
    for (const [{ dtype }, store] of [
      [exact, reference],
      [clip, own],
    ])
      printScores(`${label}, ${dtype} index, ${asking.dtype} queries`, queries, await askEach(finder, store, queries));
    await finder.dispose();
  }
}

/** @param bf16Reels - On how many reels to try bfloat16, which is as slow as float32. */
export async function compareTypes(queries, clip, bf16Reels) {
  const exact = await cachedEncoder(SIGLIP, 'frames', 'f32');
  await compare('Reels', 'reels/videos', queries, clip, exact);
  await compare('Intel clips', 'videos', INTEL_QUERIES, clip, exact);
  if (bf16Reels === 0) return;
  const sample = byVideo(queries).slice(0, bf16Reels).flat();
  await compare(`${bf16Reels} reels`, 'reels/videos', sample, await cachedEncoder(SIGLIP, 'frames', 'bf16'), exact);
}
