import { readdir, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { LRUCache } from 'lru-cache';
import { warnOnConsole } from '../../report/printable.js';
import { formatRank, isSubtitleName } from '../../subtitles/formats.js';
import type { ReadOptions, SubtitleSource } from '../contracts.js';
import { openingError } from './input.js';
import { type Labels, labelsOf, stemsOf } from './names.js';
import { isUnrelated } from './sniff.js';

/** A file of subtitles beside a video. */
export interface Sidecar extends Omit<SubtitleSource, 'read'> {
  readonly path: string;
}

/** A folder's subtitles, by the stems of the videos that they would belong to. */
type ByStem = Map<string, (Labels & { name: string })[]>;

interface Listing {
  readonly byStem: ByStem;
  /** The folder's inode and the time of its last change. */
  readonly stamp: string;
}

/** In milliseconds. A change so soon after another may not show in a folder's time, where that is whole seconds or finer. */
const [COARSE_GRAIN, FINE_GRAIN] = [2000, 20];
/** A folder of fewer entries is listed anew for each video. */
const MANY_ENTRIES = 200;

/** Large folders, so that asking for each of their videos' subtitles takes linear time. Some drives never change a folder's time, so a listing also expires. */
const listings = new LRUCache<string, Listing>({ max: 16, ttl: 30_000 });

async function subtitlesIn(folder: string): Promise<ByStem> {
  const { ino, ctimeNs, ctimeMs } = await stat(folder, { bigint: true });
  const stamp = `${ino} ${ctimeNs}`;
  const known = listings.get(folder);
  if (known?.stamp === stamp) return known.byStem;

  const isSettled = Math.abs(Date.now() - Number(ctimeMs)) > (ctimeMs % 1000n === 0n ? COARSE_GRAIN : FINE_GRAIN);
  const entries = await readdir(folder, { withFileTypes: true });
  const byStem: ByStem = new Map();
  for (const entry of entries) {
    const { name } = entry;
    if (!isSubtitleName(name) || !(entry.isFile() || entry.isSymbolicLink())) continue;
    for (const labels of labelsOf(name)) {
      if (!byStem.has(labels.stem)) byStem.set(labels.stem, []);
      byStem.get(labels.stem)?.push({ ...labels, name });
    }
  }
  if (entries.length >= MANY_ENTRIES && isSettled) listings.set(folder, { byStem, stamp });
  return byStem;
}

/**
 * The files of subtitles beside `talk.mp4`, such as `talk.srt`, `talk.mp4.srt`, `talk.de.forced.vtt`, and `talk.json` if
 * that is a transcript. They come in order of their formats, SRT first.
 */
export async function sidecarsOf(video: string, { onWarning = warnOnConsole }: ReadOptions = {}): Promise<Sidecar[]> {
  const folder = dirname(video);
  const byStem = await subtitlesIn(resolve(folder)).catch((cause) => {
    onWarning(`Its folder is not searched for subtitles: ${openingError(folder, cause, 'folder').message}`);
  });
  const named = stemsOf(basename(video))
    .flatMap((stem) => byStem?.get(stem) ?? [])
    .sort((a, b) => formatRank(a.name) - formatRank(b.name) || (a.name < b.name ? -1 : 1));
  const sidecars: Sidecar[] = [];
  for (const { name, language, forced } of named) {
    const path = join(folder, name);
    if (!(await isUnrelated(path))) sidecars.push({ name, path, language, forced });
  }
  return sidecars;
}
