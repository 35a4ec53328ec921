import { readFile } from 'node:fs/promises';
import { type Span, VtgError } from '@vtg/metrics';
import { noVideo } from '../steps.js';
import { h264Args, mp4Args, seek } from './cutting.js';
import { boxFilters } from './picture.js';
import { type Picture, type Probed, probe } from './probe.js';
import { collect, stream } from './run.js';
import { keepClock, sampleFilters } from './sampling.js';
import { createScratch } from './scratch.js';
import { toneMapFilters } from './tone-map.js';

const THUMBNAIL_SIDE = 320;
const CLIP_SIDE = 480;
const CLIP_RATE = 24;
/** The most seconds of a span that an excerpt shows. */
export const EXCERPT_SECONDS = 30;

/** The filters that show a picture in a page, with a longer side of `side`. */
const within = (video: Picture, side: number): string[] => [
  ...toneMapFilters(video, CLIP_SIDE),
  ...boxFilters(video, side),
];

/** What a video shows at a time, as the data URL of a JPEG whose longer side is 320 pixels. */
export async function thumbnail(path: string, seconds: number): Promise<string> {
  if (!(Number.isFinite(seconds) && seconds >= 0)) {
    throw new VtgError('INVALID_ARGUMENT', `thumbnail: the time must be 0 or more seconds, but is ${seconds}.`);
  }
  const file = await probe({ path });
  if (!file.video) throw noVideo();
  const { input, lead } = seek(file, seconds);
  const filters = [...sampleFilters(lead, 1, seconds + 1), ...within(file.video, THUMBNAIL_SIDE), 'format=yuvj420p'];
  const args = [
    ...input,
    ...[
      '-map',
      `0:${file.video.index}`,
      '-vf',
      filters.join(','),
      '-frames:v',
      '1',
      '-q:v',
      '5',
      '-f',
      'mjpeg',
      'pipe:1',
    ],
    ...keepClock(file),
  ];
  const jpeg = await collect(stream('ffmpeg', args));
  if (jpeg.length === 0) throw new VtgError('BAD_INPUT', `${path}: no frame could be decoded at ${seconds} s.`);
  return `data:image/jpeg;base64,${jpeg.toString('base64')}`;
}

function clipArgs(file: Probed, start: number, length: number): string[] {
  const { input, lead } = seek(file, start);
  const from = lead.toFixed(6);
  const sampling = sampleFilters(lead, 1 / CLIP_RATE, start + length);
  const quality = ['-crf', '30', '-maxrate', '500k', '-bufsize', '1000k'];
  const sound = [
    ...['-map', `0:${file.audio}`, '-af', `atrim=start=${from},asetpts=PTS-${from}/TB`],
    ...['-c:a', 'aac', '-b:a', '48k', '-ac', '1', '-ar', '44100'],
  ];
  return [
    ...input,
    ...(file.video ? [...h264Args(file.video, sampling, CLIP_SIDE), ...quality] : []),
    ...(file.audio === undefined ? [] : sound),
    ...mp4Args(Math.max(length, 1 / CLIP_RATE)),
  ];
}

/**
 * The first 30 s of a span, as the data URL of an MP4 with H.264 and AAC, whose longer side is at most 480 pixels.
 * A sound file gives `audio/mp4`.
 */
export async function excerpt(path: string, { start, end }: Span): Promise<string> {
  if (!(start >= 0 && start < end)) {
    throw new VtgError('INVALID_ARGUMENT', `excerpt: the span must have 0 <= start < end, but is ${start} to ${end}.`);
  }
  const file = await probe({ path });
  // An MP4 that players can seek in cannot be written to a pipe.
  const scratch = await createScratch();
  try {
    const args = [...clipArgs(file, start, Math.min(end - start, EXCERPT_SECONDS)), `file:${scratch.path}`];
    await collect(stream('ffmpeg', args));
    return `data:${file.video === undefined ? 'audio' : 'video'}/mp4;base64,${await readFile(scratch.path, 'base64')}`;
  } finally {
    await scratch.remove();
  }
}
