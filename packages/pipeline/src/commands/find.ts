import { existsSync, statSync } from 'node:fs';
import type { Finder, FinderOptions, SearchOptions } from '../finder/contracts.js';
import { checkSearch } from '../finder/finder.js';
import { createFinder } from '../index.js';
import { writeWholeFile } from '../node/write-file.js';
import { type Hit, momentLines, type Searched } from '../report/moment-lines.js';
import { reportPage } from '../report/page/page.js';
import { printable } from '../report/printable.js';
import { SetupError } from '../setup-error.js';
import { listMedia } from '../video/node/files.js';
import { notice } from './annotation-files.js';
import { findDefinition } from './definitions.js';
import { ClipProgress } from './extract/progress.js';
import { illustrate } from './find/illustrate.js';

export interface FindFlags extends Omit<FinderOptions, 'definition' | 'model'>, SearchOptions {
  top: number;
  model?: string;
  definition?: string;
  json?: boolean;
  html?: string;
}

async function searchFile(finder: Finder, file: string, query: string, top: number): Promise<Searched> {
  const bars = new Map<string, ClipProgress>();
  const stop = (): void => {
    for (const bar of bars.values()) bar.stop();
  };
  using video = await finder
    .index(file, {
      onProgress({ reads, done, total }) {
        const bar =
          bars.get(reads) ?? new ClipProgress(total, reads === 'frames' ? 'frames' : 'lines', { quietly: true });
        bars.set(reads, bar);
        bar.reach(done);
        if (done === total) bar.stop();
      },
    })
    .finally(stop);
  return { file, duration: video.duration, cues: video.cues, ...(await video.search(query, { top, minScore: 0 })) };
}

function passOver(error: Error): void {
  if (error instanceof SetupError) throw error;
  notice(`Not searched: ${error.message}`);
  process.exitCode = 1;
}

/** Goes on past the files that cannot be read, and names them. */
async function searchFolder(finder: Finder, folder: string, query: string, top: number): Promise<Searched[]> {
  const files = await listMedia(folder, passOver);
  if (files.length === 0) throw new Error(`${folder}: the folder has no videos and no subtitles.`);
  const searched: Searched[] = [];
  for (const file of files) {
    await searchFile(finder, file, query, top).then((one) => searched.push(one), passOver);
  }
  if (searched.length === 0) throw new Error(`${folder}: none of its ${files.length} files could be searched.`);
  return searched;
}

/** `vtg find`. */
export async function findCommand(path: string, query: string, flags: FindFlags): Promise<void> {
  const { top, html } = flags;
  checkSearch(query, flags);
  if (!existsSync(path)) throw new Error(`${path}: no such file or folder.`);
  if (html !== undefined && !/\.html?$/i.test(html))
    throw new Error(`--html ${html} must end in .html, so that no other file is overwritten.`);
  if (flags.definition !== undefined && flags.model === undefined)
    throw new Error('--definition is for a trained --model.');
  const isFolder = statSync(path).isDirectory();
  const definition = flags.definition === undefined ? undefined : await findDefinition(flags.definition);
  const warned = new Set<string>();
  const onWarning = (message: string): void => {
    if (!warned.has(message)) notice(message);
    warned.add(message);
  };
  const finder = await createFinder({ ...flags, definition, onWarning });
  const searching = isFolder
    ? searchFolder(finder, path, query, top)
    : Promise.all([searchFile(finder, path, query, top)]);
  const searched = await searching.finally(() => finder.dispose());

  const duration = searched.reduce((sum, one) => sum + one.duration, 0);
  const { minScore = finder.minScore(duration) } = flags;
  const ranked: Hit[] = searched
    .flatMap((video) => video.moments.map((moment) => ({ video, moment })))
    .sort((a, b) => b.moment.score - a.moment.score);
  const hits = ranked.filter(({ moment }) => minScore === 0 || moment.score >= minScore).slice(0, top);
  if (flags.json) {
    const moments = hits.map(({ video, moment }) => ({ ...(isFolder && { file: video.file }), ...moment }));
    console.log(JSON.stringify({ duration, moments }));
  } else if (hits.length > 0) console.log(momentLines(hits, { named: isFolder }));
  else {
    const best = ranked.length > 0 ? ` The best has ${ranked[0].moment.score.toFixed(2)}; --min-score 0 shows it.` : '';
    console.log(`Nowhere: no moment has a score of ${minScore.toFixed(2)}.${best}`);
  }

  if (html === undefined) return;
  const shown = isFolder ? [...new Set(hits.map(({ video }) => video))] : searched;
  const page = reportPage({ query, minScore, videos: await illustrate(shown, hits, isFolder ? path : undefined) });
  await writeWholeFile(html, page);
  notice(printable(`Wrote ${html}.`));
}
