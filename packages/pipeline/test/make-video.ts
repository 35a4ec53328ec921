import { execFileSync } from 'node:child_process';
import { resolve } from 'node:path';

/** Writes `path` with ffmpeg, and gives it back. */
export function ffmpeg(path: string, args: string[]): string {
  execFileSync('ffmpeg', ['-v', 'error', '-y', ...args, `file:${resolve(path)}`], { stdio: 'pipe' });
  return path;
}

/**
 * Writes a silent video of plain colours, 64 by 48 at 10 frames a second, in the usual codec for its extension.
 *
 * @param extraOutputArgs - May hold `-vf`, and may begin with further inputs.
 */
export function makeVideo(path: string, scenes: [string, number][], extraOutputArgs: string[] = []): string {
  const sources = scenes.map(([colour, seconds], at) => `color=c=${colour}:s=64x48:r=10:d=${seconds}[s${at}];`);
  const graph = `${sources.join('')}${scenes.map((_, at) => `[s${at}]`).join('')}concat=n=${scenes.length},fps=10,format=yuv420p`;
  return ffmpeg(path, ['-f', 'lavfi', '-i', graph, ...extraOutputArgs]);
}

/** The arguments that add a tone as a further input. */
export const tone = (seconds: number): string[] => ['-f', 'lavfi', '-i', `sine=r=16000:d=${seconds}`];

/** The letter of an RGB pixel's nearest plain colour: k, r, g, y, b, m, c or w. */
export const colourAt = (rgb: Uint8Array, pixel = 0): string =>
  'krgybmcw'[[0, 1, 2].reduce((bits, channel) => bits | ((rgb[pixel * 3 + channel] >> 7) << channel), 0)];
