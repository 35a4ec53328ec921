import { createReadStream, type Dirent } from 'node:fs';
import { readdir, readFile, realpath, stat } from 'node:fs/promises';
import { basename, dirname, join, parse } from 'node:path';
import { parseSubtitles } from '../../subtitles/parse.js';

const VIDEO = /\.(3g2|3gp|asf|avi|dv|f4v|flv|m2ts|m4v|mkv|mov|mp4|mpeg|mpg|mts|mxf|ogv|rm|rmvb|ts|vob|webm|wmv|wtv)$/i;
const SUBTITLES = /\.(srt|vtt)$/i;
const EXTENSIONS = ['srt', 'vtt', 'json'];
/** What may follow a video's name: a language such as `en` or `pt-BR`, a kind, and the extension. */
const SUFFIX = /^(?:\.([a-z]{2,3}(?:[-_][a-z\d]+)*|english))?(?:\.(forced|sdh|cc|hi|default))?\.(srt|vtt|json)$/;

export const isVideoName = (name: string): boolean => VIDEO.test(name);

const fold = (name: string): string => name.normalize().toLowerCase();

/** How well a file's name fits as a video's subtitles: the lower the better, or undefined for not at all. */
function rankBeside(video: string, name: string): number | undefined {
  const stem = [video, parse(video).name].find((stem) => name.startsWith(`${stem}.`));
  const match = stem === undefined ? null : SUFFIX.exec(name.slice(stem.length));
  // talk.mkv.srt belongs to talk.mkv, not to talk.mp4.
  if (!match || VIDEO.test(`.${match[1]}`)) return undefined;
  const [, language, kind, extension] = match;
  const byLanguage = language === undefined ? 0 : /^en(g|glish)?([-_]|$)/.test(language) ? 1 : 2;
  return (kind === 'forced' ? 100 : 0) + byLanguage * 10 + EXTENSIONS.indexOf(extension);
}

async function entriesOf(folder: string): Promise<Dirent[]> {
  try {
    return (await readdir(folder, { withFileTypes: true })).sort((a, b) => (a.name < b.name ? -1 : 1));
  } catch (cause) {
    const { code = '', message } = cause as NodeJS.ErrnoException;
    const faults: Record<string, string> = { ENOENT: 'no such folder', ENOTDIR: 'this is not a folder' };
    throw new Error(`${folder}: ${faults[code] ?? message}.`, { cause });
  }
}

async function hasWords(path: string): Promise<boolean> {
  const stats = await stat(path).catch(() => undefined);
  if (!stats?.isFile() || stats.size === 0) return false;
  if (SUBTITLES.test(path)) return true;
  try {
    return parseSubtitles(await readFile(path)).length > 0;
  } catch {
    // Cameras and downloaders leave other JSON beside a video.
    return false;
  }
}

/**
 * The subtitles that lie beside `talk.mp4`: `talk.srt`, `talk.mp4.srt`, `talk.en.vtt`, or `talk.json` if that is a
 * Whisper transcript, in any case. A name with no language comes first, then English.
 */
export async function subtitlesBeside(videoPath: string): Promise<string | undefined> {
  const [folder, video] = [dirname(videoPath), fold(basename(videoPath))];
  const candidates = (await entriesOf(folder)).flatMap(({ name }) => {
    const rank = rankBeside(video, fold(name));
    return rank === undefined ? [] : [{ path: join(folder, name), rank }];
  });
  for (const { path } of candidates.sort((a, b) => a.rank - b.rank)) if (await hasWords(path)) return path;
  return undefined;
}

/** Whether a file is a video by its name. TypeScript has two of the extensions too, but no NUL bytes. */
async function isVideo(path: string): Promise<boolean> {
  if (!/\.m?ts$/i.test(path)) return VIDEO.test(path);
  try {
    for await (const head of createReadStream(path, { end: 1023 })) return head.includes(0);
    return false;
  } catch {
    // Opening it will say what is wrong.
    return true;
  }
}

/**
 * The videos in a folder and below it, and the subtitles and transcripts that lie beside no video, sorted by path. Hidden
 * files and folders are left out. Links are followed, and each folder is read once.
 *
 * @param passOver - Hears of each inner folder that cannot be read.
 */
export async function listMedia(folder: string, passOver?: (error: Error) => void): Promise<string[]> {
  const found: string[] = [];
  const seen = new Set<string>();
  // Linked folders wait, so that a folder is listed under its own name.
  const [folders, linked]: string[][] = [[folder], []];
  for (let next = folders.pop(); next !== undefined; next = folders.pop() ?? linked.shift()) {
    const entries = await entriesOf(next).catch((error: Error) => {
      if (next === folder || !passOver) throw error;
      passOver(error);
    });
    if (!entries) continue;
    const real = await realpath(next);
    if (seen.has(real)) continue;
    seen.add(real);
    const [videos, subtitles]: string[][] = [[], []];
    for (const entry of entries.filter(({ name }) => !name.startsWith('.'))) {
      const path = join(next, entry.name);
      // A broken link is listed, so that opening it reports it.
      const target = entry.isSymbolicLink() ? await stat(path).catch(() => undefined) : entry;
      if (target?.isDirectory()) (target === entry ? folders : linked).push(path);
      else if (target && !target.isFile()) continue;
      else if (SUBTITLES.test(path) || (/\.json$/i.test(path) && (await hasWords(path)))) subtitles.push(entry.name);
      else if (await isVideo(path)) videos.push(entry.name);
    }
    const owners = videos.map(fold);
    const isAlone = (name: string) => owners.every((video) => rankBeside(video, name) === undefined);
    for (const name of [...videos, ...subtitles.filter((name) => isAlone(fold(name)))]) found.push(join(next, name));
  }
  return found.sort();
}
