import { createHash } from 'node:crypto';
import { stepsWithin } from '@vtg/core/internal';
import { VtgError } from '@vtg/metrics';
import { MOST_STEPS } from '../finder/cue-vectors.js';
import type { Cue } from '../video/contracts.js';
import { SLIVER } from '../video/steps.js';
import type { CaptionedVideo } from './caption-file.js';

/** A video's captions on its grid of clips. */
export interface Clips extends Pick<CaptionedVideo, 'video' | 'origin'> {
  readonly count: number;
  /** The captions that have words and cover time, with that time counted in clips. `at` is the index in the file. */
  readonly cues: readonly (Cue & { readonly at: number })[];
  /** How many captions have words, but no length or no place in the video. */
  readonly unused: number;
  /** Whether the captions end far from the duration, as they do with a wrong step or unit of time. */
  readonly mistimed: boolean;
  /** Changes with anything that changes the features, except the encoder. */
  readonly digest: string;
}

export function toClips(record: CaptionedVideo, step: number): Clips {
  const { video, origin, duration, captions } = record;
  const all = captions.map((caption, at) =>
    typeof caption === 'string'
      ? { at, start: at, end: at + 1, text: caption }
      : { at, start: caption.start / step, end: caption.end / step, text: caption.text },
  );
  const reach = all.reduce((last, { end }) => Math.max(last, end), 0);
  const length = duration === undefined ? reach : duration / step;
  if (length === 0)
    throw new VtgError('BAD_INPUT', `${origin}: the video has no duration, and no caption that gives it one.`);
  const count = stepsWithin(length, 1);
  if (count > MOST_STEPS)
    throw new VtgError(
      'TOO_LARGE',
      `${origin}: the video has ${count} clips, and the limit is ${MOST_STEPS}. Are its times in seconds?`,
    );
  const worded = all.filter(({ text }) => text !== '').map((cue) => ({ ...cue, end: Math.min(cue.end, length) }));
  const cues = worded.filter(({ start, end }) => end - start > SLIVER);
  const digest = createHash('sha256')
    .update(JSON.stringify([count, cues]))
    .digest('hex');
  // Timed captions may fall silent before the end. A list may not.
  const miss = typeof captions[0] === 'string' ? Math.abs(reach - length) : reach - length;
  const mistimed = miss > Math.max(3, length / 5);
  return { video, origin, count, cues, unused: worded.length - cues.length, mistimed, digest };
}
