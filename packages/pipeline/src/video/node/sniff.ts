import { open } from 'node:fs/promises';
import { decodeSubtitles } from '../../subtitles/parse.js';
import { looksLikeTranscript } from '../../subtitles/whisper.js';

const PEEK_BYTES = 2 ** 16;
/** Whisper writes its whole text before its first time, so a file that opens with a text is read further. */
const LONG_PEEK_BYTES = 2 ** 22;

/** The header that `formatChapters` writes, or the line that other programs add to it. */
const CHAPTERS = /^WEBVTT(?: - |.*\r?\nKind: *)chapters *$/im;

/** A file's first bytes, or undefined if it cannot be opened. */
async function head(path: string, length: number): Promise<Uint8Array | undefined> {
  const file = await open(path).catch(() => undefined);
  try {
    const read = await file?.read(Buffer.allocUnsafe(length), 0, length, 0);
    return read?.buffer.subarray(0, read.bytesRead);
  } catch {
    return undefined;
  } finally {
    await file?.close();
  }
}

async function isTranscript(path: string, length = PEEK_BYTES): Promise<boolean> {
  const bytes = await head(path, length);
  if (!bytes) return true;
  const text = decodeSubtitles(bytes);
  if (looksLikeTranscript(text)) return true;
  const mayFollow = bytes.length === PEEK_BYTES && /"text"\s*:/.test(text.slice(0, 1000));
  return mayFollow && isTranscript(path, LONG_PEEK_BYTES);
}

/**
 * Whether a file is something else than its extension suggests: JSON that is no transcript, as cameras and downloaders
 * leave, WebVTT of chapters, or TypeScript, which has no NUL bytes. One that cannot be opened is not, so that the user
 * hears of it.
 */
export async function isUnrelated(path: string): Promise<boolean> {
  if (/\.json$/i.test(path)) return !(await isTranscript(path));
  if (/\.vtt$/i.test(path)) return CHAPTERS.test(decodeSubtitles((await head(path, 256)) ?? new Uint8Array()));
  if (/\.m?ts$/i.test(path)) return (await head(path, 1024))?.includes(0) === false;
  return false;
}
