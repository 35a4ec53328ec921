import type { Block } from './draft.js';

/** In seconds. YouTube puts a cue of 10 ms between two others. */
const INSTANT = 0.05;
/** Captions that roll show no more lines than this. */
const MOST_LINES = 4;

/** How many lines at the top of a cue were at the bottom of the one just before it. */
function carriedLines({ start, end, lines }: Block, before?: Block): number {
  if (!before || start - before.end > INSTANT) return 0;
  // A cue that lasts has a new line, even if that says the same again.
  const most = end - start > INSTANT ? Math.max(1, lines.length - 1) : lines.length;
  for (let count = Math.min(most, before.lines.length, MOST_LINES); count > 0; count--) {
    if (before.lines.slice(-count).every((line, at) => line === lines[at])) return count;
  }
  return 0;
}

/**
 * Gives each line once, at the time when it is new, if the captions roll up the screen as YouTube's automatic ones do.
 * Other captions keep their repeats.
 *
 * @param blocks - In order of time.
 */
export function unroll(blocks: readonly Block[]): readonly Block[] {
  const carried = blocks.map((block, at) => carriedLines(block, blocks[at - 1]));
  const tall = carried.filter((_, at) => at > 0 && blocks[at].lines.length > 1);
  if (tall.filter(Boolean).length <= tall.length / 2) return blocks;
  const unrolled: Block[] = [];
  blocks.forEach((block, at) => {
    const last = unrolled[unrolled.length - 1];
    if (carried[at] < block.lines.length) unrolled.push({ ...block, lines: block.lines.slice(carried[at]) });
    else last.end = Math.max(last.end, block.end);
  });
  return unrolled;
}
