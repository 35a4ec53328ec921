/**
 * Search in video files and subtitles.
 *
 * @packageDocumentation
 */

import type { Finder, FinderOptions } from './finder/contracts.js';
import { finderOn } from './finder/finder.js';
import { nodePlatform } from './finder/node/platform.js';

export * from './portable.js';

/**
 * Finds what a sentence describes in videos and transcripts, in Node, in a browser or in a worker.
 *
 * @example
 * const finder = await createFinder();
 * const video = await finder.index('talk.mp4');
 * const moments = await video.find('someone opens the door'); // [{ start, end, score }], in seconds
 */
export function createFinder(options: FinderOptions = {}): Promise<Finder> {
  return finderOn(nodePlatform(options), options);
}
