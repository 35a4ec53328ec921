// What the skipping of similar frames saves and loses, on the reels and on fixed cameras.
import { iou } from '@vtg/metrics';
import { createFinder } from '@vtg/pipeline';
import { byVideo, INTEL_QUERIES } from './data.mjs';
import { askEach, cosinesBetween, frameFeatures, rowOf } from './frames.mjs';
import { printCosines, printScores } from './report.mjs';

/** How many steps repeat the vector before them. */
async function countRepeats(store, queries) {
  let repeats = 0;
  for (const [{ video }] of byVideo(queries)) {
    const features = await store.read(video);
    for (let at = 1; at < features.steps; at++)
      if (rowOf(features, at).every((value, place) => value === rowOf(features, at - 1)[place])) repeats++;
  }
  return repeats;
}

export async function compareSkipping(reelQueries, clip) {
  const finder = await createFinder({ clip });
  async function answersOf(label, folder, queries) {
    const [every, skipping] = [
      await frameFeatures(folder, queries, clip, false),
      await frameFeatures(folder, queries, clip, true),
    ];
    const skipped = await countRepeats(skipping, queries);
    printCosines(`${label}, ${skipped} skipped, against none`, await cosinesBetween(skipping, every, queries));
    return [await askEach(finder, every, queries), await askEach(finder, skipping, queries)];
  }

  const [every, skipping] = await answersOf('Reels', 'reels/videos', reelQueries);
  printScores('Reels, every frame', reelQueries, every);
  printScores('Reels, skipping', reelQueries, skipping);
  for (const queries of byVideo(INTEL_QUERIES)) {
    const answers = await answersOf(queries[0].video, 'videos', queries);
    for (const [at, { query }] of queries.entries()) {
      const best = answers.map((all) => all[at].moments[0]);
      const [before, after] = best.map(({ start, end, score }) => `${start}-${end} s (${score.toFixed(2)})`);
      console.log(`  "${query}": ${before}, and with skipping ${after}, IoU ${iou(...best).toFixed(2)}`);
    }
  }
  await finder.dispose();
}
