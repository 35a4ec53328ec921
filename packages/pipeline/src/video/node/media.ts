import { writeFile } from 'node:fs/promises';
import { parseSubtitles } from '../../subtitles/parse.js';
import type { Cue, Media } from '../contracts.js';
import { measureDuration } from './duration.js';
import { decodeFrames } from './frames.js';
import { type Probed, probe } from './probe.js';
import { collect, inputArgs, type MediaFile, stream } from './run.js';
import { createScratch } from './scratch.js';

async function readCues(file: Probed, signal: AbortSignal): Promise<Cue[]> {
  signal.throwIfAborted();
  if (file.subtitles === undefined) return [];
  const args = [...inputArgs(file), '-map', `0:${file.subtitles}`, '-f', 'srt', 'pipe:1'];
  const text = await collect(stream('ffmpeg', args, signal));
  try {
    return text.length > 0 ? parseSubtitles(text) : [];
  } catch (cause) {
    throw new Error(`in its subtitles: ${(cause as Error).message}`, { cause });
  }
}

async function openFile(source: MediaFile, signal?: AbortSignal, release?: () => Promise<void>): Promise<Media> {
  const file = await probe(source, signal);
  const duration = file.statedDuration ?? (await measureDuration(file, signal));
  const open = new AbortController();
  const orClosed = (signal?: AbortSignal) => (signal ? AbortSignal.any([signal, open.signal]) : open.signal);
  return {
    duration,
    hasFrames: file.video !== undefined,
    frames: (options) => decodeFrames(file, duration, { ...options, signal: orClosed(options.signal) }),
    cues: (signal) => readCues(file, orClosed(signal)),
    async close() {
      open.abort(new Error('the file was closed.'));
      await release?.();
    },
  };
}

/**
 * Opens a video or sound file with the system's ffmpeg.
 *
 * @param source - The path of a local file, or its bytes, which stay in a temporary file until `close`.
 * @param signal - Stops the opening. `frames` and `cues` take their own.
 */
export async function openMedia(source: string | Uint8Array, signal?: AbortSignal): Promise<Media> {
  signal?.throwIfAborted();
  if (typeof source === 'string') return openFile({ path: source }, signal);
  const { path, remove } = await createScratch();
  try {
    await writeFile(path, source, { signal });
    return await openFile({ path }, signal, remove);
  } catch (error) {
    await remove();
    throw signal?.aborted ? signal.reason : error;
  }
}
