// The best moment of an exhaustive search, for many queries in one pass. A moment's score is that of a weighted mean of
// its steps' cosines, so a video whose best step cannot beat the best moment so far need not be searched. The answers are
// the same as without that shortcut, which `timeExhaustive` checks.
import * as tf from '@tensorflow/tfjs';
import { useFastBackend } from '@vtg/kernels';
import { createFinder } from '@vtg/pipeline';
import { groupOf } from './generated.mjs';
import { clip } from './reels.mjs';

await useFastBackend({ threads: 1 });
const finder = await createFinder({ clip });
const OPTIONS = { minScore: 0, queryLanguage: 'en' };
const ROUNDING = 1e-5;

/** For each sentence, the best moment of `all` the videos, and that of its `group`. */
export async function bestMoments(videoOf, count, sentences) {
  const space = { reads: 'frames', encoder: clip.id };
  const rows = [];
  for (const sentence of sentences) rows.push(await finder.encodeQuery(sentence, space, OPTIONS));
  const directions = tf.tensor2d(rows.map((row) => [...row]));
  const { midpoint, slope } = clip.calibration;
  const boundOf = (cosine) => 1 / (1 + Math.exp(-slope * (cosine + ROUNDING - midpoint)));

  const bounds = [];
  for (let number = 0; number < count; number++) {
    const [{ values, steps, dim }] = videoOf(number).vectors.tracks;
    const cosines = () =>
      tf
        .matMul(directions, tf.tensor2d(values, [steps, dim]), false, true)
        .max(1)
        .dataSync();
    bounds.push(Array.from(tf.tidy(cosines), boundOf));
  }

  async function bestOf(numbers, at) {
    let best = { score: -1 };
    for (const number of numbers.toSorted((a, b) => bounds[b][at] - bounds[a][at])) {
      if (bounds[number][at] < best.score) break;
      const video = await finder.open(videoOf(number).vectors);
      const [moment] = await video.find(sentences[at], { ...OPTIONS, top: 1 });
      if (moment.score > best.score) best = { video: `${number}`, ...moment };
    }
    return best;
  }
  const numbers = [...bounds.keys()];
  const answers = [];
  for (const at of sentences.keys()) {
    const group = numbers.filter((number) => groupOf(number) === groupOf(at));
    answers.push({ all: await bestOf(numbers, at), group: await bestOf(group, at) });
  }
  return answers;
}

/**
 * Asks every video each sentence, and gives the best moments and the seconds. Only the searches are timed, as if every index
 * were open in memory already, and each is asked for just one moment.
 */
export async function timeExhaustive(videoOf, count, sentences) {
  const answers = sentences.map(() => ({ best: { score: -1 }, seconds: 0 }));
  for (let number = 0; number < count; number++) {
    const video = await finder.open(videoOf(number).vectors);
    for (const [at, answer] of answers.entries()) {
      const began = performance.now();
      const [moment] = await video.find(sentences[at], { ...OPTIONS, top: 1 });
      answer.seconds += (performance.now() - began) / 1000;
      if (moment.score > answer.best.score) answer.best = { video: `${number}`, ...moment };
    }
  }
  return answers;
}
