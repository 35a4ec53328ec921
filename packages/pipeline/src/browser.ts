import { browserPlatform } from './finder/browser/platform.js';
import type { Finder, FinderOptions } from './finder/contracts.js';
import { finderOn } from './finder/finder.js';

export * from './portable.js';

/** The browser's form of `createFinder`, which bundlers pick by the `browser` condition. */
export function createFinder(options: FinderOptions = {}): Promise<Finder> {
  return finderOn(browserPlatform(options), options);
}
