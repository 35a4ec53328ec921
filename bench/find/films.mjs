// Videos for timing: slides, and moving footage of the same length, size and frame rate.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { dataFile } from './data.mjs';

/** The slide gains a line this often, in seconds. After four lines, it begins again. */
const LINE_SECONDS = 30;

const ffmpeg = (...args) => execFileSync('ffmpeg', ['-v', 'error', '-y', ...args]);

function looped(source, minutes, path) {
  ffmpeg('-stream_loop', '-1', '-i', source, '-t', `${60 * minutes}`, '-an', '-c', 'copy', path);
  return path;
}

/** Big Buck Bunny, at 1280 x 720 and 25 frames a second; or a reel, at 298 x 224 and one, which is quick to decode. */
export const FOOTAGE = {
  '720p': { file: 'videos/bigbuckbunny.mp4', width: 1280, height: 720, rate: 25 },
  small: { file: 'reels/videos/val-00.mp4', width: 298, height: 224, rate: 1 },
};

export const movingFootage = (folder, kind, minutes) =>
  looped(dataFile(FOOTAGE[kind].file), minutes, join(folder, `moving-${kind}-${minutes}.mp4`));

export function slides(folder, kind, minutes) {
  const { width, height, rate } = FOOTAGE[kind];
  const text = (words, size, y, from) =>
    `drawtext=text='${words}':fontsize=h*${size}:x=w/16:y=h*${y}:enable='gte(t,${from})'`;
  const lines = ['The loss falls at each step', 'A high rate diverges', 'Momentum smooths the path', 'Decay helps'];
  const graph = [
    `color=white:s=${width}x${height}:r=1/${LINE_SECONDS}:d=${lines.length * LINE_SECONDS}`,
    text('Gradient descent', 0.09, 0.1, 0),
    ...lines.map((line, at) => text(line, 0.045, 0.3 + 0.1 * at, at * LINE_SECONDS)),
    `format=yuv420p,fps=${rate}`,
  ];
  const slide = join(folder, `slide-${kind}.mp4`);
  ffmpeg('-f', 'lavfi', '-i', graph.join(), '-c:v', 'libx264', '-preset', 'veryfast', slide);
  return looped(slide, minutes, join(folder, `slides-${kind}-${minutes}.mp4`));
}
