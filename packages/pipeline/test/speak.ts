import { join } from 'node:path';
import { TONES } from '../../models/test/tiny-whisper.js';

/** A tiny Whisper, which hears a sentence in each of a few tones. */
export const WHISPER = join(import.meta.dirname, '../../models/test/fixtures/whisper');

/** ffmpeg's arguments for an input in which it hears each `[start, sentence]`. */
export function saying(lines: [number, string][], seconds: number): string[] {
  const tones = lines.map(([start, text]) => `sin(2*PI*${TONES[text]}*t)*between(t,${start},${start + 0.8})`);
  return ['-f', 'lavfi', '-i', `aevalsrc='0.3*(${tones.join('+')})':s=16000:d=${seconds}`];
}
