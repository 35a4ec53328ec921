import type { FrameEncoder, TimeBase, Vectors } from '@vtg/core';
import { VtgError } from '@vtg/metrics';
import CRC32 from 'crc-32';
import type { FrameOptions, Media } from '../video/contracts.js';
import type { Journal } from './contracts.js';
import { expectVectors, running } from './encoders.js';
import { hasChanged, type Thumbnail, thumbnailOf } from './frame-change.js';
import { type Bookmark, encodeRecord, restore } from './partial-index.js';
import type { Watch } from './tracks.js';

/** The encoder holds the thread for a whole batch, and larger ones are hardly faster. */
const BATCH_FRAMES = 4;

/** Where most frames are skipped, a batch ends after this many steps, so that progress is shown and kept. */
const BATCH_STEPS = 64;

/** As much of an encoder as reads pictures. */
export interface PictureEncoder extends Pick<FrameEncoder, 'id' | 'dim' | 'size' | 'fit' | 'encodeFrames'> {
  /** Of a picture that is not square. */
  readonly height?: number;
  /** Whether its values are of half precision. */
  readonly isHalf?: boolean;
}

type Pictures = Pick<Media, 'frames'>;

export interface FrameVectorOptions extends Watch {
  readonly skipSimilar: boolean;
  /** Keeps each batch, and has those of a run that was stopped. */
  readonly journal?: Journal;
}

/** The frames from the last one before a bookmark. They are what an unbroken run gets, with the same warnings. */
async function* framesAgain(media: Pictures, options: FrameOptions, bookmark: Bookmark): AsyncGenerator<Uint8Array> {
  const from = bookmark.done - 1;
  if (!bookmark.isFlawed) {
    let isInPlace = false;
    for await (const frame of media.frames({ ...options, from })) {
      isInPlace ||= CRC32.buf(frame) === bookmark.checksum;
      if (!isInPlace) break;
      yield frame;
    }
    if (isInPlace) return;
  }
  let at = 0;
  for await (const frame of media.frames(options)) if (at++ >= from) yield frame;
}

/**
 * Encodes frames as they are decoded, so that only their vectors are held. A frame that hardly differs from the last one
 * that was encoded gets that one's vector. Batches depend on the video alone, so a run that goes on has the same ones.
 */
export async function frameVectors(
  media: Pictures,
  encoder: PictureEncoder,
  { steps, step }: TimeBase,
  { skipSimilar, journal, onProgress, signal, onWarning }: FrameVectorOptions,
): Promise<Vectors> {
  const { dim, size, height, isHalf, fit = 'stretch' } = encoder;
  const result = { values: new Float32Array(steps * dim), steps, dim };
  const bookmark = journal && (await restore(journal, result));
  let done = bookmark?.done ?? 0;
  let isFlawed = bookmark?.isFlawed ?? false;
  let reference: Thumbnail | undefined = bookmark?.reference;
  /** For each step after `done`, its frame, or nothing if that is skipped. */
  let batch: (Uint8Array | undefined)[] = [];

  function isNew(frame: Uint8Array): boolean {
    if (!skipSimilar) return true;
    const thumbnail = thumbnailOf(frame, size, height);
    if (reference && !hasChanged(reference, thumbnail, size)) return false;
    reference = thumbnail;
    return true;
  }

  async function finishBatch(frames: Uint8Array[], last: Uint8Array): Promise<void> {
    // The encoder may change a frame, or transfer it.
    const [from, checksum] = [done, CRC32.buf(last)];
    const encoded =
      frames.length > 0 ? await running(encoder, () => encoder.encodeFrames(frames, { signal }), signal) : [];
    const vectors = expectVectors(encoder, encoded, batch.filter(Boolean).length).values();
    for (const frame of batch) {
      result.values.set(
        frame ? (vectors.next().value as Float32Array) : result.values.subarray((done - 1) * dim, done * dim),
        done * dim,
      );
      done++;
    }
    const reached = { done, checksum, isFlawed, reference: batch.at(-1) ? undefined : reference };
    if (done < steps) await journal?.append(encodeRecord(result, from, reached, isHalf));
    batch = [];
    onProgress?.({ reads: 'frames', done, total: steps });
    signal?.throwIfAborted();
  }

  function warn(message: string): void {
    isFlawed = true;
    onWarning?.(message);
  }
  const options = { step, size, fit, signal, onWarning: warn };
  if (bookmark) onProgress?.({ reads: 'frames', done, total: steps });
  let isRepeat = bookmark !== undefined;
  for await (const frame of bookmark ? framesAgain(media, options, bookmark) : media.frames(options)) {
    if (isRepeat) {
      reference ??= thumbnailOf(frame, size, height);
      isRepeat = false;
    } else if (done < steps) {
      batch.push(isNew(frame) ? frame : undefined);
      const frames = batch.filter((one) => one !== undefined);
      if (frames.length === BATCH_FRAMES || batch.length === Math.min(BATCH_STEPS, steps - done))
        await finishBatch(frames, frame);
    }
  }
  if (done < steps) throw new VtgError('BAD_INPUT', `only ${done} of its ${steps} frames could be decoded.`);
  return result;
}
