import { PAUSE } from '../../subtitles/sentences.js';
import type { Cue } from '../../video/contracts.js';

/**
 * Adds each sentence together with the next, unless a pause parts them. A speaker spreads one point over several sentences,
 * so that none of them alone is close to a query about it.
 */
export function withPairs(cues: readonly Cue[]): Cue[] {
  return cues.flatMap((cue, at) => {
    const next = cues[at + 1];
    if (!next || next.start - cue.end > PAUSE) return [cue];
    return [cue, { start: cue.start, end: Math.max(cue.end, next.end), text: `${cue.text} ${next.text}` }];
  });
}
