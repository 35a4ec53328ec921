import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

/** vtg's own cache folder: `cache`, else `VTG_CACHE`, else `vtg` in `XDG_CACHE_HOME` or in `~/.cache`. */
export function cacheFolder(cache?: string): string {
  const { VTG_CACHE, XDG_CACHE_HOME } = process.env;
  return resolve(cache || VTG_CACHE || join(XDG_CACHE_HOME || join(homedir(), '.cache'), 'vtg'));
}
