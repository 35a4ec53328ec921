import type { Span } from '@vtg/metrics';
import type { FoundMoment, Search } from '../finder/contracts.js';
import type { Cue } from '../video/contracts.js';
import { printable } from './printable.js';
import type { ScoreFormat } from './scores.js';

/** One file's answer to a query. */
export interface Searched extends Search {
  readonly file: string;
  readonly duration: number;
  readonly cues: readonly Cue[];
}

export interface Hit {
  readonly video: Searched;
  readonly moment: FoundMoment;
}

const SHOWN_CHARACTERS = 100;

/** What is said in a span: the cues that it covers for half their length, or half of its own. */
export function wordsIn(cues: readonly Cue[], { start, end }: Span): string {
  const covered = cues.filter(
    (cue) => 2 * (Math.min(end, cue.end) - Math.max(start, cue.start)) >= Math.min(cue.end - cue.start, end - start),
  );
  return covered
    .map(({ text }) => text)
    .filter((text, at, all) => text !== all[at - 1])
    .join(' ');
}

/** `h:mm:ss.s`. */
function clock(seconds: number): string {
  const tenths = Math.round(seconds * 10);
  const minutes = `${Math.floor(tenths / 600) % 60}`.padStart(2, '0');
  return `${Math.floor(tenths / 36_000)}:${minutes}:${((tenths % 600) / 10).toFixed(1).padStart(4, '0')}`;
}

/** A line for each moment: its times, its score, its file if `named`, and the start of what is said in it. */
export function momentLines(
  hits: readonly Hit[],
  { named, score }: { named: boolean } & Pick<ScoreFormat, 'score'>,
): string {
  return hits
    .map(({ video, moment }) => {
      const words = [...wordsIn(video.cues, moment).replace(/\s+/g, ' ')];
      const said = words.slice(0, SHOWN_CHARACTERS).join('') + (words.length > SHOWN_CHARACTERS ? '…' : '');
      const fields = [`${clock(moment.start)} – ${clock(moment.end)}`, score(moment.score), named && video.file, said];
      return printable(fields.filter(Boolean).join('  '));
    })
    .join('\n');
}
