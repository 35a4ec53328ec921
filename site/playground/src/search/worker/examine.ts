import type { FrameEncoder, Transcriber } from '@vtg/core';
import { type Cue, createFinder, parseSubtitles } from '@vtg/pipeline';

/** A video, subtitles, or both. */
export interface Files {
  /** Tells this choice from the earlier ones. */
  readonly id: number;
  readonly video?: File;
  readonly subtitles?: File;
}

/** What can be searched in a choice of files. */
export interface Contents {
  readonly hasFrames: boolean;
  /** Whether there is sound to transcribe, and no subtitles. */
  readonly hasSound?: boolean;
  /** Left out if no subtitles were read. */
  readonly cues?: readonly Cue[];
  /** That of the speech, once it is transcribed. */
  readonly language?: string;
  /** That of the video, if it is needed for the cues and can be read. */
  readonly duration?: number;
  /** All that cannot be searched, and why. */
  readonly warnings: readonly string[];
}

type Warn = (message: string) => void;

/** Stands in for both models, so that a finder reads the files with no download. */
const STAND_IN: FrameEncoder = {
  id: 'stand-in',
  dim: 1,
  size: 8,
  step: 1,
  encode: async (texts) =>
    texts.map(() => ({ values: Float32Array.of(1), steps: 1, dim: 1, sentence: Float32Array.of(1) })),
  encodeFrames: async (frames) => frames.map(() => Float32Array.of(1)),
};

async function readCues(file: File, warn: Warn): Promise<Cue[] | undefined> {
  try {
    const bytes = new Uint8Array(await file.arrayBuffer());
    const cues = parseSubtitles(bytes, { onWarning: (message) => warn(`${file.name}: ${message}`) });
    if (cues.length > 0) return cues;
    warn(`${file.name} has no words.`);
  } catch (error) {
    warn(`${file.name} is not searched: ${(error as Error).message}`);
  }
  return undefined;
}

/** The cues that start before the video ends, and its duration. If it cannot be opened, all of them. */
async function fitCues(video: File, cues: Cue[] | undefined, warn: Warn): Promise<Pick<Contents, 'cues' | 'duration'>> {
  const finder = await createFinder({ frames: false, speech: false, text: STAND_IN, onWarning: warn });
  try {
    const words = await finder.index(video, { cues });
    return { cues: words.cues, duration: words.duration };
  } catch (error) {
    return { cues: cues && (error as Error).message.includes('nothing to search') ? [] : cues };
  }
}

/** Tries the first few frames. */
async function canDecode(video: File, warn: Warn): Promise<boolean> {
  const finder = await createFinder({ clip: STAND_IN, skipSimilar: false, onWarning: () => undefined });
  const enough = new AbortController();
  await finder.index(video, { cues: [], signal: enough.signal, onProgress: () => enough.abort() }).catch((error) => {
    if (enough.signal.aborted) return;
    warn(error.message.includes('no video stream') ? `${video.name} has only sound.` : error.message);
  });
  return enough.signal.aborted;
}

/** A finder calls its transcriber only for sound that it can decode, and that is not silent. */
async function isAudible(video: File): Promise<boolean> {
  let isCalled = false;
  const speech: Transcriber = {
    id: 'stand-in',
    sampleRate: 16_000,
    async *transcribe() {
      isCalled = true;
      yield { segments: [], until: 0 };
    },
  };
  const finder = await createFinder({ speech, onWarning: () => undefined });
  await finder.transcribe(video).catch(() => undefined);
  return isCalled;
}

/** Finds out what can be searched, before any model is downloaded. */
export async function examine({ video, subtitles }: Files): Promise<Contents> {
  const warnings: string[] = [];
  const warn: Warn = (message) => void warnings.push(message);
  const cues = subtitles && (await readCues(subtitles, warn));
  if (!video) return { hasFrames: false, cues, warnings };
  const hasFrames = await canDecode(video, warn);
  const words = await fitCues(video, cues, warn);
  return { hasFrames, hasSound: !words.cues?.length && (await isAudible(video)), ...words, warnings };
}
