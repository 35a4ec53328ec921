import type { FoundMoment, Search } from '../finder/contracts.js';
import { printable } from './printable.js';
import type { ScoreFormat } from './scores.js';

/** One file's answer to a query. */
export interface Searched extends Search {
  readonly file: string;
  readonly duration: number;
}

export interface Hit {
  readonly video: Searched;
  readonly moment: FoundMoment;
}

const SHOWN_CHARACTERS = 100;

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
      const words = [...(moment.text ?? '').replace(/\s+/g, ' ')];
      const said = words.slice(0, SHOWN_CHARACTERS).join('') + (words.length > SHOWN_CHARACTERS ? '…' : '');
      const fields = [`${clock(moment.start)} – ${clock(moment.end)}`, score(moment.score), named && video.file, said];
      return printable(fields.filter(Boolean).join('  '));
    })
    .join('\n');
}
