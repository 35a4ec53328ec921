import { type Example, type FeatureStore, type Features, Rng, type TextEncoder } from '@vtg/core';
import { COLOURS, described, knownWords, type Scene, SHAPES, WORDS } from './scenes.js';

const TIME = { steps: 40, step: 1, duration: 40 };
const [VIDEO_DIM, TEXT_DIM] = [16, 16];
const SCENES = 4;
const NOISE = 0.7;

export interface Video {
  readonly scenes: readonly Scene[];
  readonly features: Features;
}

/** A fixed random vector for a word. */
function pattern(kind: string, word: string, dim: number): number[] {
  const rng = new Rng(0).fork(kind, word);
  return Array.from({ length: dim }, () => rng.normal());
}

const LOOKS = Object.fromEntries(WORDS.map((word) => [word, pattern('look', word, VIDEO_DIM)]));
const MEANINGS = Object.fromEntries(WORDS.map((word) => [word, pattern('meaning', word, TEXT_DIM)]));

/** No two are alike, but some share a colour or a shape, so that a query's every word counts. */
function drawScenes(rng: Rng): Scene[] {
  const kinds = rng.shuffled(COLOURS.flatMap((colour) => SHAPES.map((shape) => ({ colour, shape })))).slice(0, SCENES);
  const lengths = kinds.map(() => rng.integer(3, 9));
  const spare = TIME.steps - lengths.reduce((sum, length) => sum + length);
  const idleBefore = kinds.map(() => rng.integer(0, spare)).sort((a, b) => a - b);
  let busy = 0;
  return kinds.map((kind, at) => {
    const start = idleBefore[at] + busy;
    busy += lengths[at];
    return { ...kind, start, end: start + lengths[at] };
  });
}

/** The video that a name stands for: noise, to which each scene adds the patterns of its colour and its shape. */
export function generateVideo(name: string): Video {
  const rng = new Rng(0).fork('video', name);
  const scenes = drawScenes(rng);
  const values = Float32Array.from({ length: TIME.steps * VIDEO_DIM }, () => NOISE * rng.normal());
  for (const { start, end, colour, shape } of scenes) {
    for (let at = start * VIDEO_DIM; at < end * VIDEO_DIM; at++)
      values[at] += LOOKS[colour][at % VIDEO_DIM] + LOOKS[shape][at % VIDEO_DIM];
  }
  return { scenes, features: { ...TIME, values, dim: VIDEO_DIM } };
}

/** Word vectors that have nothing in common with the videos' patterns. */
export const text: TextEncoder = {
  id: 'shapes',
  dim: TEXT_DIM,
  encode: async (queries) =>
    queries.map(knownWords).map((words) => ({
      values: Float32Array.from(words.flatMap((word) => MEANINGS[word])),
      steps: words.length,
      dim: TEXT_DIM,
    })),
};

/** Videos with a query for each scene. Where one word is enough to tell a scene, the query is at times just that. */
export function generateSplit(split: string, count: number): { examples: Example[]; features: FeatureStore } {
  const names = Array.from({ length: count }, (_, at) => `${split} ${at}`);
  const videos = Object.fromEntries(names.map((name) => [name, generateVideo(name)]));
  const rng = new Rng(0).fork('queries', split);
  const examples = names.flatMap((video) =>
    videos[video].scenes.map(({ start, end, colour, shape }, at, scenes) => {
      const wordings = [[colour, shape], [colour], [shape]].filter((words) => described(scenes, words).length === 1);
      const query = rng.shuffled(wordings)[0].join(' ');
      const id = `${video}.${at}`;
      return { id, origin: id, video, query, spans: [{ start, end }], duration: TIME.duration, time: TIME };
    }),
  );
  return { examples, features: { location: split, step: TIME.step, read: async (name) => videos[name].features } };
}
