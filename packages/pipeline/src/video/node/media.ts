import { writeFile } from 'node:fs/promises';
import { VtgError } from '@vtg/metrics';
import type { Media } from '../contracts.js';
import { closed } from '../steps.js';
import { measureDuration } from './duration.js';
import { decodeFrames } from './frames.js';
import { probe } from './probe.js';
import type { MediaFile } from './run.js';
import { createScratch } from './scratch.js';
import { decodeSound } from './sound.js';
import { subtitleTracks } from './tracks.js';

async function openFile(source: MediaFile, signal?: AbortSignal, release?: () => Promise<void>): Promise<Media> {
  const file = await probe(source, signal);
  const duration = file.statedDuration ?? (await measureDuration(file, signal));
  const open = new AbortController();
  const orClosed = (signal?: AbortSignal) => (signal ? AbortSignal.any([signal, open.signal]) : open.signal);
  return {
    duration,
    hasFrames: file.video !== undefined,
    hasSound: file.audio !== undefined,
    picture: file.video && { width: Math.ceil(file.video.width), height: Math.ceil(file.video.height) },
    frames: (options) => decodeFrames(file, duration, { ...options, signal: orClosed(options.signal) }),
    soundTracks: file.sounds,
    sound: (options) => decodeSound(file, duration, { ...options, signal: orClosed(options.signal) }),
    subtitles: subtitleTracks(file, orClosed),
    async close() {
      open.abort(closed());
      await release?.();
    },
  };
}

/**
 * Opens a video or sound file with the system's ffmpeg.
 *
 * @param source - The path of a local file, or its bytes, which stay in a temporary file until `close`.
 * @param signal - Stops the opening. `frames`, `sound` and the subtitles take their own.
 */
export async function openMedia(source: string | Uint8Array, signal?: AbortSignal): Promise<Media> {
  signal?.throwIfAborted();
  if (typeof source === 'string') return openFile({ path: source }, signal);
  const { path, remove } = await createScratch();
  try {
    await writeFile(path, source, { signal }).catch((cause: NodeJS.ErrnoException) => {
      throw new VtgError('WRITE_FAILED', `the video cannot be written to a temporary file (${cause.code}).`, { cause });
    });
    return await openFile({ path }, signal, remove);
  } catch (error) {
    await remove();
    throw signal?.aborted ? signal.reason : error;
  }
}
