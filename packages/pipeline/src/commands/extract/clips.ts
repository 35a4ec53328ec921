import { createHash } from 'node:crypto';
import type { Vectors } from '@vtg/core';
import type { CaptionedVideo, Cue } from './caption-file.js';

/** More than four days of 2 s clips. Beyond it, the times are not seconds. */
const MOST_CLIPS = 200_000;

/** An overlap of fewer clips than this is an error of rounding. */
const SLIVER = 1e-6;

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
  if (length === 0) throw new Error(`${origin}: the video has no duration, and no caption that gives it one.`);
  const count = Math.max(1, Math.ceil(length - SLIVER));
  if (count > MOST_CLIPS)
    throw new Error(
      `${origin}: the video has ${count} clips, and the limit is ${MOST_CLIPS}. Are its times in seconds?`,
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

/** For each clip, the mean of its captions' vectors, weighted by the time that each covers. With no caption, zeros. */
export function clipVectors({ count, cues }: Clips, dim: number, vectorOf: (text: string) => Float32Array): Vectors {
  const values = new Float32Array(count * dim);
  const covered = new Float64Array(count);
  for (const { start, end, text } of cues) {
    const vector = vectorOf(text);
    for (let clip = Math.floor(start); clip < end; clip++) {
      const overlap = Math.min(end, clip + 1) - Math.max(start, clip);
      if (overlap <= SLIVER) continue;
      covered[clip] += overlap;
      const share = overlap / covered[clip];
      for (let i = 0, at = clip * dim; i < dim; i++, at++) values[at] += share * (vector[i] - values[at]);
    }
  }
  return { values, steps: count, dim };
}
