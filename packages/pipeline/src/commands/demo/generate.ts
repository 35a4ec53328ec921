import { join } from 'node:path';
import { encodeSafetensors, Rng } from '@vtg/core';
import { writeWholeFile } from '../../node/write-file.js';

const ACTIONS = ['opens', 'closes', 'carries', 'cleans', 'drops'];
const THINGS = ['box', 'laptop', 'bag', 'book', 'jar'];
const ACTORS = ['a person', 'someone'];
const [VIDEO_DIM, TEXT_DIM] = [32, 16];
const EVENTS_PER_VIDEO = 3;
const NOISE = 0.7;

/** The number of videos in each annotation file. */
export type SplitSizes = Record<'train' | 'val' | 'test', number>;

const vector = (rng: Rng, dim: number): number[] => Array.from({ length: dim }, () => rng.normal());

/** A video of noise in which each event adds the patterns of its action and of its thing for some seconds. */
function generateVideo(
  rng: Rng,
  looks: Map<string, number[]>,
): { rows: number[][]; events: { query: string; window: number[] }[] } {
  const rows: number[][] = [];
  const scene = vector(rng, VIDEO_DIM);
  const film = (seconds: number, words: string[]): void => {
    const planted = (channel: number): number =>
      words.reduce((sum, word) => sum + (looks.get(word)?.[channel] ?? 0), 0);
    for (let second = 0; second < seconds; second++)
      rows.push(scene.map((base, channel) => base + planted(channel) + NOISE * rng.normal()));
  };
  const [actions, things] = [rng.shuffled(ACTIONS), rng.shuffled(THINGS)];
  const events = Array.from({ length: EVENTS_PER_VIDEO }, (_, at) => {
    film(rng.integer(0, 6), []);
    const start = rows.length;
    film(rng.integer(3, 9), [actions[at], things[at]]);
    return { query: `${rng.shuffled(ACTORS)[0]} ${actions[at]} the ${things[at]}`, window: [start, rows.length] };
  });
  film(rng.integer(0, 6), []);
  return { rows, events };
}

/** Writes a generated data set in the formats that `vtg train` reads: `features/`, `glove.txt` and a file for each split. */
export async function generateData(folder: string, sizes: SplitSizes, seed = 0): Promise<void> {
  const rng = new Rng(seed);
  const words = [...ACTIONS, ...THINGS, 'a', 'person', 'someone', 'the'];
  const looks = new Map([...ACTIONS, ...THINGS].map((word) => [word, vector(rng, VIDEO_DIM)]));
  await writeWholeFile(
    join(folder, 'features/features.json'),
    JSON.stringify({ version: 1, encoder: 'generated', step: 1 }),
  );
  const glove = words.map(
    (word) =>
      `${word} ${vector(rng, TEXT_DIM)
        .map((x) => x.toFixed(4))
        .join(' ')}\n`,
  );
  await writeWholeFile(join(folder, 'glove.txt'), glove.join(''));

  let qid = 0;
  for (const [split, videos] of Object.entries(sizes)) {
    const lines: string[] = [];
    for (let number = 0; number < videos; number++) {
      const vid = `${split}-${number}`;
      const { rows, events } = generateVideo(rng, looks);
      const features = { shape: [rows.length, VIDEO_DIM], values: Float32Array.from(rows.flat()) };
      // These can be made again, and waiting for the disk would take longer than that.
      await writeWholeFile(join(folder, `features/${vid}.safetensors`), encodeSafetensors({ features }), {
        sync: false,
      });
      for (const { query, window } of events) {
        lines.push(
          `${JSON.stringify({ qid: qid++, vid, duration: rows.length, query, relevant_windows: [window] })}\n`,
        );
      }
    }
    await writeWholeFile(join(folder, `${split}.jsonl`), lines.join(''));
  }
}
