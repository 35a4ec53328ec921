import { writeFile } from 'node:fs/promises';
import { languageTag } from '../../subtitles/language.js';
import { parseSubtitles } from '../../subtitles/parse.js';
import type { Cue, Media, ReadOptions } from '../contracts.js';
import { measureDuration } from './duration.js';
import { decodeFrames } from './frames.js';
import { type Probed, probe, type Track } from './probe.js';
import { collect, inputArgs, type MediaFile, stream } from './run.js';
import { createScratch } from './scratch.js';

async function readTrack(file: Probed, { index }: Track, options: ReadOptions): Promise<Cue[]> {
  const args = [...inputArgs(file), '-map', `0:${index}`, '-f', 'srt', 'pipe:1'];
  const text = await collect(stream('ffmpeg', args, options.signal));
  return text.length > 0 ? parseSubtitles(text, options) : [];
}

async function openFile(source: MediaFile, signal?: AbortSignal, release?: () => Promise<void>): Promise<Media> {
  const file = await probe(source, signal);
  const duration = file.statedDuration ?? (await measureDuration(file, signal));
  const open = new AbortController();
  const orClosed = (signal?: AbortSignal) => (signal ? AbortSignal.any([signal, open.signal]) : open.signal);
  return {
    duration,
    hasFrames: file.video !== undefined,
    hasSound: file.audio !== undefined,
    frames: (options) => decodeFrames(file, duration, { ...options, signal: orClosed(options.signal) }),
    subtitles: file.subtitles.map((track, at) => ({
      name: `subtitle track ${at + 1}`,
      language: languageTag(track.tags?.language ?? ''),
      forced: Boolean(track.disposition?.forced),
      read: (options) => readTrack(file, track, { ...options, signal: orClosed(options.signal) }),
    })),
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
