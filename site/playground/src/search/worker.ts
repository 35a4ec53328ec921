import { env } from '@huggingface/transformers';
import { createFinder, type IndexedVideo, type IndexProgress, parseSubtitles, type Search } from '@vtg/pipeline';
import { expose } from 'comlink';

/** The bytes of the encoders that have come so far, or how far indexing is. */
export type Progress = IndexProgress | { readonly downloaded: number };

export type Summary = Pick<IndexedVideo, 'duration' | 'cues'>;

/** A video, subtitles, or a video with its subtitles. */
export interface Files {
  readonly source: File;
  readonly subtitles?: File;
}

let report: (progress: Progress) => void = () => undefined;
let downloaded = 0;
let indexing: AbortController | undefined;
let video: IndexedVideo;

// ONNX Runtime then takes the wasm file that is served with this page, and not the one on a CDN.
Object.assign(env.backends.onnx.wasm ?? {}, { wasmPaths: undefined });

env.fetch = async (url) => {
  const response = await fetch(url);
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, next) {
      downloaded += chunk.length;
      report({ downloaded });
      next.enqueue(chunk);
    },
  });
  return new Response(response.body?.pipeThrough(counter), response);
};

const finder = createFinder();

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
  /** The best moments, also those under the threshold. */
  async search(query: string): Promise<Search> {
    return { ...(await video.search(query, { minScore: 0 })), minScore: (await finder).minScore(video.duration) };
  },
};

export type Searcher = typeof searcher;

expose(searcher);
