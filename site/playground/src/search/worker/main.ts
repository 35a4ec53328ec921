import type { DownloadProgress } from '@vtg/models';
import { createFinder, type IndexedVideo, type IndexProgress, type Search } from '@vtg/pipeline';
import { expose } from 'comlink';
import pMemoize from 'p-memoize';
import { type Contents, examine, type Files } from './examine.js';
import { openStoredSample, readSampleIndex } from './stored-sample.js';

/** How far a model's download is, or indexing. */
export type Progress = IndexProgress | DownloadProgress;

export interface Answer extends Search, Pick<IndexedVideo, 'duration' | 'cues'> {
  readonly query: string;
}

let report: (progress: Progress) => void = () => undefined;
let chosen: Files & Contents;
let indexing: AbortController | undefined;
let indexed: IndexedVideo;

/** The finder's own warnings, such as that it has left a GPU, until an answer carries them to the page. */
const notices: string[] = [];
const finder = createFinder({
  onDownload: (progress) => report(progress),
  onWarning: (message) => notices.push(message),
});
const storedSample = pMemoize(openStoredSample);
const sample = pMemoize(async () => (await finder).open(await readSampleIndex()));

async function ask(video: IndexedVideo, query: string, queryLanguage?: string): Promise<Answer> {
  const warnings: string[] = [];
  const found = await video.search(query, { queryLanguage, onWarning: (message) => warnings.push(message) });
  return {
    ...found,
    notes: [...found.notes, ...notices.splice(0), ...warnings],
    query,
    duration: video.duration,
    cues: video.cues,
  };
}

const searcher = {
  watch(onProgress: typeof report): void {
    report = onProgress;
  },
  /** Searches the sample for a suggested query. It needs no model. */
  searchStored: async (query: string): Promise<Answer> => ask(await storedSample(), query),
  /** Searches the sample for any query. */
  searchSample: async (query: string, language?: string): Promise<Answer> => ask(await sample(), query, language),
  examine,
  /** Takes the place of the last file, and gives the warnings. */
  async index(files: typeof chosen, withFrames: boolean): Promise<string[]> {
    indexing?.abort();
    indexing = new AbortController();
    const { signal } = indexing;
    // The finder goes on where it stopped only in the very same `File`, and each message holds a new one.
    if (chosen?.id !== files.id) chosen = files;
    const { video, cues, duration } = chosen;
    const warnings: string[] = [];
    const source = withFrames && video ? video : { cues: cues ?? [], duration };
    const onWarning = (message: string): void => void warnings.push(message);
    const made = await (await finder).index(source, { cues, signal, onWarning, onProgress: report });
    signal.throwIfAborted();
    indexed = made;
    return [...notices.splice(0), ...warnings];
  },
  stop: (): void => indexing?.abort(),
  search: (query: string, language?: string): Promise<Answer> => ask(indexed, query, language),
};

export type Searcher = typeof searcher;

expose(searcher);
