// The finder with no training, on the same pieces. It takes its usual frame every 2 s.
import { createFinder } from '@vtg/pipeline';
import { cachedEncoder } from '../find/cached-encoder.mjs';
import { SIGLIP } from '../find/data.mjs';
import { frameFeatures, toIndex } from '../find/frames.mjs';
import { ask } from '../find/report.mjs';
import { rowsIn } from './pieces.mjs';

export async function answerBySiglip(pieces) {
  const clip = await cachedEncoder(SIGLIP, 'frames');
  const finder = await createFinder({ clip });
  const videos = pieces.map(({ reel }) => ({ video: reel }));
  const reels = await frameFeatures('reels/videos', videos, clip);
  const answers = [];
  for (const piece of pieces) {
    const reel = await reels.read(piece.reel);
    const values = rowsIn(piece, reel, reel.values);
    const features = { ...reel, values, steps: values.length / reel.dim, duration: piece.end - piece.start };
    const queries = piece.queries.map(({ qid, query }) => ({ id: qid, query }));
    answers.push(...(await ask(finder, await finder.open(toIndex(features)), queries)));
  }
  await finder.dispose();
  return answers.map(({ id, moments }) => ({ id, moments }));
}
