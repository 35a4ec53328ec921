import { isVtgError, VtgError } from '@vtg/metrics';
import type { Input, InputVideoTrack } from 'mediabunny';
import type { FrameOptions, Media, SoundOptions, SubtitleSource } from '../contracts.js';
import { closed, countFrames, cutOff, noVideo, SHORTFALL, streamMerit } from '../steps.js';
import { checkDecoder } from './decoder.js';
import { decodeFrames } from './frames.js';
import { hasMatroskaSubtitles, isWholeMatroska } from './matroska.js';
import { hasMp4Subtitles } from './mp4.js';
import { decodeSound, listSounds } from './sound.js';

/** Stands for all of a file's subtitle tracks, which mediabunny does not show, so that the user hears of them. */
const UNREAD_SUBTITLES: SubtitleSource = {
  name: 'its subtitle track',
  forced: false,
  async read() {
    throw new VtgError(
      'UNSUPPORTED',
      'a browser cannot read subtitles inside a video. Save them with "ffmpeg -i VIDEO subtitles.srt", and give that file too.',
    );
  },
};

/** Where a player starts on the file's clock, and how long it plays. */
async function readTimes(input: Input, source: Blob | Uint8Array): Promise<{ start: number; duration: number }> {
  // What comes before 0 is not shown.
  const start = Math.max(0, await input.getFirstTimestamp());
  const end = await input.computeDuration();
  // That of an MP3 may be a guess from its first bit rate.
  const isGuessed = (await input.getFormat()).mimeType === 'audio/mpeg';
  const stated = isGuessed ? end : ((await input.getDurationFromMetadata()) ?? end);
  // Matroska's duration counts its subtitles, which may go on long after the picture.
  if (end < stated - SHORTFALL && !(await isWholeMatroska(source))) throw cutOff(end, stated);
  if (!(end > start))
    throw new VtgError(
      'BAD_INPUT',
      'the file has nothing to play: it is cut off, or has no video or sound that a browser can read.',
    );
  return { start, duration: end - start };
}

/** The track that ffmpeg would pick. */
async function bestVideoTrack(input: Input): Promise<InputVideoTrack | null> {
  const sortBy = async (track: InputVideoTrack): Promise<number> =>
    -streamMerit(
      (await track.getCodedWidth()) * (await track.getCodedHeight()),
      (await track.getDisposition()).default,
    );
  return (await input.getVideoTracks({ sortBy }))[0] ?? null;
}

/**
 * Opens a video or sound file with the browser's own decoder, in a page or a worker. A `Blob` is read piece by piece.
 * Subtitles inside the file cannot be read, and say so.
 *
 * @param signal - Stops the opening. `frames` and `sound` take their own.
 */
export async function openMedia(source: Blob | Uint8Array, signal?: AbortSignal): Promise<Media> {
  const bunny = await import('mediabunny');
  signal?.throwIfAborted();
  const input = new bunny.Input({
    source: 'size' in source ? new bunny.BlobSource(source) : new bunny.BufferSource(source),
    // No playlists, which name other files.
    formats: bunny.ALL_FORMATS.filter((format) => format !== bunny.HLS),
  });
  const dispose = () => input.dispose();
  signal?.addEventListener('abort', dispose);
  try {
    if (!(await input.canRead())) {
      throw new VtgError(
        'UNSUPPORTED',
        'this is not a video that can be read in a browser: MP4, MOV, WebM, MKV or MPEG-TS. Sound may also be MP3, WAV, FLAC or Ogg.',
      );
    }
    const track = await bestVideoTrack(input);
    const { start, duration } = await readTimes(input, source);
    const soundTracks = await listSounds(input);
    const hasSubtitles =
      (await input.getFormat()) instanceof bunny.MatroskaInputFormat ? hasMatroskaSubtitles : hasMp4Subtitles;
    const subtitles = (await hasSubtitles(source)) ? [UNREAD_SUBTITLES] : [];
    signal?.throwIfAborted();

    async function* frames(options: FrameOptions): AsyncGenerator<Uint8Array> {
      const count = countFrames(duration, options);
      try {
        if (!track) throw noVideo();
        await checkDecoder(track);
        yield* decodeFrames(bunny, track, { ...options, start, count });
      } catch (cause) {
        options.signal?.throwIfAborted();
        throw input.disposed ? closed() : cause;
      }
    }
    async function* sound(options: SoundOptions): AsyncGenerator<Float32Array> {
      try {
        yield* decodeSound(bunny, soundTracks, { ...options, start, duration });
      } catch (cause) {
        options.signal?.throwIfAborted();
        throw input.disposed ? closed() : cause;
      }
    }
    const [hasFrames, hasSound] = [track !== null, soundTracks.length > 0];
    return { duration, hasFrames, hasSound, frames, soundTracks, sound, subtitles, close: async () => dispose() };
  } catch (cause) {
    dispose();
    signal?.throwIfAborted();
    if (isVtgError(cause)) throw cause;
    throw new VtgError('BAD_INPUT', `the file is damaged or cut off. ${(cause as Error).message}`, { cause });
  } finally {
    signal?.removeEventListener('abort', dispose);
  }
}
