import type { DownloadProgress } from '@vtg/models';
import { createFinder, type IndexedVideo, type IndexProgress, parseSubtitles, type Search } from '@vtg/pipeline';
import { expose } from 'comlink';

/** How far a model's download is, or indexing. */
export type Progress = IndexProgress | DownloadProgress;

export type Summary = Pick<IndexedVideo, 'duration' | 'cues'>;

/** A video, subtitles, or a video with its subtitles. */
export interface Files {
  readonly source: File;
  readonly subtitles?: File;
}

let report: (progress: Progress) => void = () => undefined;
let indexing: AbortController | undefined;
let video: IndexedVideo;

const finder = createFinder({ onDownload: (progress) => report(progress) });

async function cuesOf(file: File): Promise<IndexedVideo['cues']> {
  try {
    return parseSubtitles(new Uint8Array(await file.arrayBuffer()));
  } catch (cause) {
    throw new Error(`${file.name}: ${(cause as Error).message}`, { cause });
  }
}

const searcher = {
  /** Takes the place of the last file, and stops its indexing. */
  async index({ source, subtitles }: Files, onProgress: typeof report): Promise<Summary> {
    indexing?.abort();
    indexing = new AbortController();
    report = onProgress;
    const { signal } = indexing;
    const cues = subtitles && (await cuesOf(subtitles));
    const indexed = await (await finder).index(source, { cues, onProgress, signal });
    signal.throwIfAborted();
    video = indexed;
    return { duration: video.duration, cues: video.cues };
  },
  stop: (): void => indexing?.abort(),
  search: (query: string): Promise<Search> => video.search(query),
};

export type Searcher = typeof searcher;

expose(searcher);
