// Encoders that need no model, and small sources for them.
import { writeFileSync } from 'node:fs';
import { Rng } from '@vtg/core';

const DIM = 24;

/** A fixed direction for each word. */
export function directionOf(word: string): Float32Array {
  const rng = new Rng(word);
  const vector = Float32Array.from({ length: DIM }, () => rng.normal());
  return vector.map((value) => value / Math.hypot(...vector));
}

const encodeTexts = async (texts) => texts.map((text) => ({ sentence: directionOf(text.trim()) }));

export const text = { id: 'toy-words', dim: DIM, encode: encodeTexts, calibration: { midpoint: 0.6, slope: 15 } };

const COLOURS = ['black', 'red', 'green', 'yellow', 'blue', 'magenta', 'cyan', 'white'];

/** Reads a frame as the name of its colour, and counts its frames. `before` is called for each batch. */
export function colourEncoder(fields = {}) {
  const clip = {
    id: 'toy-frames',
    dim: DIM,
    size: 16,
    step: 1,
    count: 0,
    calibration: { midpoint: 0.6, slope: 15, sceneChange: 0.2 },
    encode: encodeTexts,
    before: async () => {},
    async encodeFrames(frames) {
      await clip.before();
      clip.count += frames.length;
      return frames.map(([r, g, b]) => directionOf(COLOURS[(r >> 7) + 2 * (g >> 7) + 4 * (b >> 7)]));
    },
    ...fields,
  };
  return clip;
}

const stamp = (seconds: number): string => new Date(seconds * 1000).toISOString().slice(11, 23).replace('.', ',');

/** Writes subtitles in which each line lasts six seconds. */
export function writeSubtitles(path: string, lines: string[]): string {
  writeFileSync(
    path,
    lines.map((line, at) => `${at + 1}\n${stamp(6 * at)} --> ${stamp(6 * at + 6)}\n${line}\n`).join('\n'),
  );
  return path;
}

/** Noisy scenes of some `topics`, as vectors. The words have pauses. */
export function randomVideo(seed: number, steps: number, { topics = 40, reads = ['frames'], longest = 12 } = {}) {
  const rng = new Rng(seed);
  const tracks = reads.map((kind) => {
    const values = new Float32Array(steps * DIM);
    for (let step = 0; step < steps; ) {
      const scene = directionOf(`topic ${rng.integer(1, topics)}`).map((value) => value + 0.12 * rng.normal());
      const isPause = kind === 'words' && rng.uniform() < 0.3;
      for (const end = Math.min(step + rng.integer(1, longest), steps); step < end; step++)
        if (!isPause)
          values.set(
            scene.map((value) => value + 0.04 * rng.normal()),
            step * DIM,
          );
    }
    return { reads: kind, encoder: `toy-${kind}`, values, steps, dim: DIM };
  });
  const cues = reads.includes('words')
    ? Array.from({ length: steps >> 1 }, (_, at) => ({ start: 4 * at, end: 4 * at + 3, text: `line ${at}` }))
    : [];
  return { duration: 2 * steps - 0.5, step: 2, tracks, cues, notes: [] };
}
