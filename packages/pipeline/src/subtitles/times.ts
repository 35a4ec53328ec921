import { VtgError } from '@vtg/metrics';
import type { Block, Draft } from './draft.js';
import { splitWords } from './sentences.js';

/** The pace of speech, for a cue that has only one of its times. */
const SECONDS_PER_WORD = 0.4;
/** In seconds: 100 hours. */
export const LATEST = 360_000;
/** The seconds that Whisper hears at once. */
const WINDOW = 30;
/** In seconds. Cues that are merely out of order go back by less. */
const JUMP = 10;

/** Gives up the times past 100 hours, if they are few enough to be slips. */
function withoutOutliers(drafts: readonly Draft[]): readonly Draft[] {
  const isLate = ({ start = 0, end = 0 }: Draft): boolean => Math.max(start, end) > LATEST;
  const areSlips = drafts.filter(isLate).length <= drafts.length / 2;
  const kept = (time = Number.NaN) => (Number.isFinite(time) && !(areSlips && time > LATEST) ? time : undefined);
  return drafts.map((draft) => {
    const [start, end] = [kept(draft.start), kept(draft.end)];
    return start === draft.start && end === draft.end
      ? draft
      : { ...draft, start, end, flaw: 'it has a time past 100 hours' };
  });
}

/** Of a cue that ends before it starts, keeps the time that fits between its neighbours. */
function withOneTime(draft: Draft, start: number, end: number, before?: Block, after?: Draft): Draft {
  const startFits = start <= (after?.start ?? end + 60);
  const endFits = end > (before?.start ?? 0);
  const flaw = 'it ends before it starts';
  return endFits && !startFits ? { ...draft, start: undefined, flaw } : { ...draft, end: undefined, flaw };
}

const toMilliseconds = (seconds: number): number => Number(seconds.toFixed(3));

function estimateTimes({ start, end, lines }: Draft, before?: Block, after?: Draft): [number, number] | undefined {
  if (start !== undefined && end !== undefined) return [start, end];
  const length = SECONDS_PER_WORD * splitWords(lines.join(' ')).length;
  if (start !== undefined)
    return [start, after?.start !== undefined && after.start > start ? after.start : toMilliseconds(start + length)];
  if (end === undefined) return undefined;
  return [Math.max(toMilliseconds(end - length), before && before.end < end ? before.end : 0), end];
}

/**
 * The drafts that have words, with usable times. A cue with only one such time gets the other from its neighbours and
 * its length, and one with none is left out.
 *
 * @param drafts - In the file's order.
 */
export function mendTimes(drafts: readonly Draft[], report: (flaw: string) => void): Block[] {
  const blocks: Block[] = [];
  for (const [at, given] of withoutOutliers(drafts).entries()) {
    const [{ start, end, lines }, before, after] = [given, blocks.at(-1), drafts[at + 1]];
    const isReversed = start !== undefined && end !== undefined && end < start && lines.length > 0;
    const draft = isReversed ? withOneTime(given, start, end, before, after) : given;
    const times = lines.length > 0 ? estimateTimes(draft, before, after) : undefined;
    if (times) blocks.push({ ...draft, start: times[0], end: times[1] });
    if (draft.flaw) report(`${draft.place}: ${draft.flaw}. ${times ? 'Its times are estimated' : 'It is left out'}.`);
  }
  return blocks;
}

/**
 * Looks for a clock that starts again. That is refused if it does so with each of Whisper's windows: a window starts
 * anywhere up to 30 s after the one before, so the true times are lost.
 *
 * @param blocks - In the file's order.
 * @param mayOverlap - False if a cue is known to end before the next one starts.
 */
export function checkClock(blocks: readonly Block[], mayOverlap: boolean, report: (flaw: string) => void): void {
  const isWindowed = blocks.every(({ start }) => start <= WINDOW);
  const lastEnds = blocks.map(({ end }) => end);
  for (let at = blocks.length - 2; at >= 0; at--) lastEnds[at] = Math.max(lastEnds[at], lastEnds[at + 1]);

  let earliest = Number.POSITIVE_INFINITY;
  for (let at = 1; at < blocks.length; at++) {
    const [before, { start, place }, after] = [blocks[at - 1], blocks[at], blocks[at + 1]];
    earliest = Math.min(earliest, before.start);
    const reached = mayOverlap ? before.start : before.end;
    const goesBack = start < reached - JUMP && start < reached / 2 && lastEnds[at] > earliest;
    // One cue that is out of place, or far too late, is no new clock.
    const isLone = after ? after.start >= reached || (mayOverlap && !(blocks[at - 2]?.start > start)) : mayOverlap;
    if (!goesBack || isLone) continue;
    if (isWindowed) {
      throw new VtgError(
        'BAD_INPUT',
        `${place}: the times start again every 30 s, so they are not the video's. Some releases of Transformers write that: upgrade it, and transcribe again.`,
      );
    }
    report(`${place}: the times start again. If files were joined, the times from here on are not the video's.`);
    return;
  }
}
