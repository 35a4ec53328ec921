import { TIME_SLACK } from '../steps.js';
import type { Picture, Probed } from './probe.js';

/**
 * The filters that give what is on the screen at `first`, `first + step`, and so on, at any frame rate. The first
 * picture also stands for the time before it, and the last one for `hold` seconds after it.
 */
export const sampleFilters = (first: number, step: number, hold: number): string[] => [
  `tpad=stop_mode=clone:stop_duration=${hold.toFixed(3)}`,
  'settb=AVTB',
  `setpts=PTS-${(first + TIME_SLACK).toFixed(6)}/TB`,
  `fps=fps=${1 / step}:start_time=0:round=up`,
];

/**
 * The input arguments that keep those filters counting when the picture's size changes midway, as in a recorded call.
 * The filter that turns a picture upright cannot take such a change.
 */
export const keepFilters = ({ rotated }: Picture): string[] => (rotated ? [] : ['-reinit_filter:v', '0']);

/**
 * An output that discards its streams. ffmpeg starts a broadcast's clock at the first of the streams in use.
 *
 * @param toTheEnd - Whether they stay in use. If not, a newer ffmpeg takes a late track's start for a jump of the clock.
 */
export function keepClock({ broadcast, video, sounds }: Probed, toTheEnd = false): string[] {
  if (!broadcast || sounds.length === 0) return [];
  const maps = [video ?? [], sounds].flat().flatMap(({ index }) => ['-map', `0:${index}`]);
  return [...maps, '-c', 'copy', ...(toTheEnd ? [] : ['-t', '1']), '-f', 'null', '-'];
}
