import type { Span } from '@vtg/metrics';
import type { Cue } from '../video/contracts.js';

/** What is said in a span: the cues that it covers for half their length, or half of its own. */
function wordsIn(cues: readonly Cue[], { start, end }: Span): string {
  const covered = cues.filter(
    (cue) => 2 * (Math.min(end, cue.end) - Math.max(start, cue.start)) >= Math.min(cue.end - cue.start, end - start),
  );
  return covered
    .map(({ text }) => text)
    .filter((text, at, all) => text !== all[at - 1])
    .join(' ');
}

/** Adds the words that are spoken in a moment, if any are. */
export function withWords<M extends Span>(moment: M, cues: readonly Cue[]): M & { text?: string } {
  const text = wordsIn(cues, moment);
  return text === '' ? moment : { ...moment, text };
}
