// Cuts reels into pieces of three or four clips, which a vision-language model can afford to read.
import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { encodeSafetensors } from '@vtg/core';

/** The seconds by which an end of a piece moves at most: into its outer clip, and out into the next. */
const [INWARD, OUTWARD] = [6, 4];

/** Runs of three or four clips that cover a reel. */
function runsOf(clips, rng) {
  const fours = clips.length % 3;
  const sizes = [...new Array(fours).fill(4), ...new Array((clips.length - 4 * fours) / 3).fill(3)];
  let first = 0;
  return rng.shuffled(sizes).map((size) => {
    first += size;
    return clips.slice(first - size, first);
  });
}

/** `count` captions, dealt from each clip's in turn. */
function dealt(captions, count) {
  const turns = Array.from({ length: count }, (_, turn) => captions.flatMap((own) => own[turn] ?? []));
  return turns.flat().slice(0, count);
}

/**
 * Pieces `{ name, reel, start, end, queries }`. Each starts on a step, and both its ends move at random, so that a
 * clip has no fixed place in it. About half of all answers still reach an end of their piece.
 *
 * @param options.queriesOf - How many queries a piece of so many clips gets.
 * @param options.cuts - How often each reel is cut anew.
 */
export function cutPieces({ clips, queries, step, queriesOf, cuts = 1, rng }) {
  const snapped = (seconds) => step * Math.round(seconds / step);
  const reels = [...new Set(clips.map(({ vid }) => vid))];
  return Array.from({ length: cuts }, (_, cut) =>
    reels.flatMap((reel) => {
      const draws = rng.fork(reel, cut);
      const own = clips.filter(({ vid }) => vid === reel);
      const captionsOf = (clip) =>
        draws.shuffled(queries.filter(({ vid, relevant_windows: [[from]] }) => vid === reel && from === clip.start));
      return runsOf(own, draws).map((run, at) => {
        const start = Math.max(snapped(run[0].start + draws.uniform(-OUTWARD, INWARD)), 0);
        const end = Math.min(snapped(run.at(-1).end - draws.uniform(-OUTWARD, INWARD)), own.at(-1).end);
        const name = `${reel}-${cut}-${at}`;
        const inPiece = ({ qid, query, relevant_windows: [[from, to]] }) => ({
          qid: `${qid}-${cut}`,
          vid: name,
          duration: end - start,
          query,
          relevant_windows: [[Math.max(from, start) - start, Math.min(to, end) - start]],
        });
        return { name, reel, start, end, queries: dealt(run.map(captionsOf), queriesOf(run.length)).map(inPiece) };
      });
    }),
  ).flat();
}

/** The rows of `[T, ...]` values that a piece covers. */
export function rowsIn({ start, end }, { steps, step }, values) {
  const size = values.length / steps;
  return values.subarray((start / step) * size, Math.ceil(end / step) * size);
}

/** Writes each piece's visual tokens as a video of its own. */
export async function writePieces(pieces, reels, out) {
  mkdirSync(out, { recursive: true });
  copyFileSync(join(reels.location, 'features.json'), join(out, 'features.json'));
  for (const piece of pieces) {
    const reel = await reels.read(piece.reel);
    const { grid, values, deepstack } = reel.visualTokens;
    const levels = [['tokens', values], ...deepstack.map((level, at) => [`deepstack.${at}`, level])];
    const arrays = levels.map(([name, level]) => {
      const [rows, S] = [rowsIn(piece, reel, level), grid[0] * grid[1]];
      return [name, { shape: [rows.length / S / reel.dim, S, reel.dim], values: rows }];
    });
    const about = { duration: `${piece.end - piece.start}`, grid: `${grid}` };
    writeFileSync(join(out, `${piece.name}.safetensors`), encodeSafetensors(Object.fromEntries(arrays), about));
  }
}
