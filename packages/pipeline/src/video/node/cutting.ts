import { boxFilters } from './picture.js';
import type { Picture, Probed } from './probe.js';
import { inputArgs } from './run.js';
import { keepFilters } from './sampling.js';
import { toneMapFilters } from './tone-map.js';

/** In seconds. A seek in a broadcast lands between key frames, so decoding starts this much earlier. */
const RUN_UP = 15;
/** In seconds. A decoder of sound needs the packets before the first one that is heard. */
const SOUND_RUN_UP = 1;

/**
 * Opens a file at the key frame before a time. That time is then `lead` on the filters' clock.
 *
 * @param runUp - How many seconds earlier to aim.
 */
export function seek(
  file: Probed,
  seconds: number,
  runUp = file.broadcast ? RUN_UP : file.video ? 0 : SOUND_RUN_UP,
): { input: string[]; lead: number } {
  const lead = Math.min(seconds, runUp);
  // An accurate seek would drop the picture that is still on the screen.
  const jump = seconds > lead ? ['-noaccurate_seek', '-ss', (seconds - lead).toFixed(6)] : [];
  return { input: [...jump, ...(file.video ? keepFilters(file.video) : []), ...inputArgs(file)], lead };
}

/**
 * The arguments that encode a picture as H.264 that any browser plays, in ordinary colours.
 *
 * @param sampling - The filters that choose its frames.
 * @param mostSide - The most pixels of its longer side.
 */
export function h264Args(video: Picture, sampling: readonly string[], mostSide: number): string[] {
  const side = Math.min(mostSide, Math.max(video.width, video.height));
  const filters = [
    ...sampling,
    ...toneMapFilters(video, Math.ceil(side)),
    ...boxFilters(video, side),
    'format=yuv420p',
  ];
  return [
    ...['-map', `0:${video.index}`, '-vf', filters.join(','), '-c:v', 'libx264', '-preset', 'veryfast'],
    ...(video.hdr ? ['-color_trc', 'bt709', '-color_primaries', 'bt709', '-colorspace', 'smpte170m'] : []),
  ];
}

/** The arguments that write an MP4 of so many seconds. It may be shared, and a phone's metadata says where it was. */
export const mp4Args = (seconds: number): string[] => [
  ...['-map_metadata', '-1', '-map_chapters', '-1'],
  ...['-t', seconds.toFixed(6), '-movflags', '+faststart', '-f', 'mp4'],
];
