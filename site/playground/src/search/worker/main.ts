import type { DownloadProgress } from '@vtg/models';
import {
  createFinder,
  type FinderOptions,
  type IndexedVideo,
  type IndexProgress,
  type Search,
  type Speech,
} from '@vtg/pipeline';
import { expose } from 'comlink';
import pMemoize from 'p-memoize';
import { type Contents, examine, type Files } from './examine.js';
import { openStoredSample, readSampleIndex } from './stored-sample.js';

/** How far a model's download is, or indexing. */
export type Progress = IndexProgress | DownloadProgress;

export interface Answer extends Search, Pick<IndexedVideo, 'duration'> {
  readonly query: string;
}

let report: (progress: Progress) => void = () => undefined;
let chosen: Files;
let indexing: AbortController | undefined;
let indexed: IndexedVideo;

/** The finder's own warnings, such as that it has left a GPU, until an answer carries them to the page. */
const notices: string[] = [];
const watching: FinderOptions = {
  onDownload: (progress) => report(progress),
  onWarning: (message) => notices.push(message),
};
/** Speech needs a download of its own, so it is transcribed only when the visitor asks. */
const finder = createFinder({ ...watching, speech: false });
const listener = pMemoize(() => createFinder(watching));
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
  };
}

/** Stops the work on the last file. */
function begin(files: Files): { video?: File; signal: AbortSignal } {
  indexing?.abort();
  indexing = new AbortController();
  // The finder goes on where it stopped only in the very same `File`, and each message holds a new one.
  if (chosen?.id !== files.id) chosen = files;
  return { video: chosen.video, signal: indexing.signal };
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
  /** The speech of the video. Its notes include the warnings. */
  async transcribe(files: Files): Promise<Speech> {
    const { video, signal } = begin(files);
    const warnings: string[] = [];
    const onWarning = (message: string): void => void warnings.push(message);
    const speech = await (await listener()).transcribe(video as File, { signal, onWarning, onProgress: report });
    return { ...speech, notes: [...speech.notes, ...warnings] };
  },
  /** Takes the place of the last file, and gives the warnings. */
  async index(files: Files & Contents, withFrames: boolean): Promise<string[]> {
    const { video, signal } = begin(files);
    const { cues, language, duration } = files;
    const warnings: string[] = [];
    const source = withFrames && video ? video : { cues: cues ?? [], duration };
    const onWarning = (message: string): void => void warnings.push(message);
    const made = await (await finder).index(source, { cues, language, signal, onWarning, onProgress: report });
    signal.throwIfAborted();
    indexed = made;
    return [...notices.splice(0), ...warnings];
  },
  stop: (): void => indexing?.abort(),
  search: (query: string, language?: string): Promise<Answer> => ask(indexed, query, language),
};

export type Searcher = typeof searcher;

expose(searcher);
