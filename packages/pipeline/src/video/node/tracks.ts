import { VtgError } from '@vtg/metrics';
import { languageTag } from '../../subtitles/language.js';
import { parseSubtitles } from '../../subtitles/parse.js';
import type { Cue, ReadOptions, SubtitleSource } from '../contracts.js';
import type { Probed, Track } from './probe.js';
import { collect, inputArgs, stream } from './run.js';

/** How each codec of text is taken out. ffmpeg's conversion to SRT would drop `<b and c>`, and speak ASS's drawings. */
const OUTPUTS = new Map([
  ['subrip', ['-c:s', 'copy', '-f', 'srt']],
  ['webvtt', ['-c:s', 'copy', '-f', 'webvtt']],
  ['ass', ['-c:s', 'copy', '-f', 'ass']],
  ['ssa', ['-f', 'ass']],
  ...['srt', 'mov_text', 'text'].map((codec): [string, string[]] => [codec, ['-f', 'srt']]),
]);

async function readTrack(file: Probed, { index, codec_name = 'unknown' }: Track, options: ReadOptions): Promise<Cue[]> {
  const output = OUTPUTS.get(codec_name);
  if (!output) throw new VtgError('UNSUPPORTED', `its format, ${codec_name}, is not plain text.`);
  const args = [...inputArgs(file), '-map', `0:${index}`, ...output, 'pipe:1'];
  const text = await collect(stream('ffmpeg', args, options.signal));
  return text.length > 0 ? parseSubtitles(text, options) : [];
}

/**
 * A file's subtitle tracks: those of text before those of pictures, and the default one first.
 *
 * @param orClosed - Gives a signal that also fires when the file is closed.
 */
export function subtitleTracks(file: Probed, orClosed: (signal?: AbortSignal) => AbortSignal): SubtitleSource[] {
  const merit = ({ codec_name = '', disposition }: Track): number =>
    (OUTPUTS.has(codec_name) ? 2 : 0) + (disposition?.default ?? 0);
  return file.subtitles
    .map((track, at) => ({ track, name: `subtitle track ${at + 1}` }))
    .sort((a, b) => merit(b.track) - merit(a.track))
    .map(({ track, name }) => ({
      name,
      language: languageTag(track.tags?.language ?? ''),
      forced: Boolean(track.disposition?.forced) || /\bforced\b/i.test(track.tags?.title ?? ''),
      read: (options) => readTrack(file, track, { ...options, signal: orClosed(options.signal) }),
    }));
}
