import { intersection } from '@vtg/metrics';
import type { Found } from '../contracts.js';

/** The seconds of a clip in QVHighlights, whose scorer takes saliency on no other grid. */
export const CLIP_SECONDS = 2;

/** The mean score over each whole clip of the video. The last score lasts until the video ends. */
export function clipSaliency({ step, scores }: NonNullable<Found['saliency']>, duration: number): number[] {
  return Array.from({ length: Math.floor(duration / CLIP_SECONDS) }, (_, at) => {
    const clip = { start: at * CLIP_SECONDS, end: (at + 1) * CLIP_SECONDS };
    let sum = 0;
    for (let row = Math.floor(clip.start / step); row * step < clip.end; row++)
      sum +=
        scores[Math.min(row, scores.length - 1)] * intersection(clip, { start: row * step, end: (row + 1) * step });
    return sum / CLIP_SECONDS;
  });
}
