import { checkExamples, Rng } from '@vtg/core';
import { tokenize } from '../src/data/tokens.js';

/** Features in which channel 0 is the row's number, and channel 1 is 1 inside the span. */
export function toyVideo(steps, { start, end }) {
  const values = Float32Array.from(
    Array.from({ length: steps }, (_, row) => [row, Number(row >= start && row < end), 5]).flat(),
  );
  return { values, steps, dim: 3, step: 1, duration: steps };
}

export const text = {
  id: 'toy',
  dim: 2,
  encode: async (texts) =>
    texts.map(tokenize).map((words) => ({
      values: Float32Array.from(words.flatMap((word) => [word.length, 1])),
      steps: words.length,
      dim: 2,
    })),
};

/** `count` videos of 1 to `longest` steps, each with one query. */
export async function toyData(count, longest = 12) {
  const rng = new Rng(1);
  const annotations = Array.from({ length: count }, (_, id) => {
    const duration = rng.integer(1, longest);
    const start = rng.integer(0, duration - 1);
    const spans = [{ start, end: rng.integer(start + 1, duration) }];
    return {
      id,
      video: `${id}`,
      query: 'find it '.repeat(1 + (id % 3)),
      duration,
      spans,
      origin: `toy, line ${id + 1}`,
    };
  });
  const features = {
    location: 'toy',
    read: async (video) => toyVideo(annotations[video].duration, annotations[video].spans[0]),
  };
  return { features, text, examples: (await checkExamples(annotations, { features, text })).examples };
}
