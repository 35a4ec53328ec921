import { type ErrorCode, VtgError } from '@vtg/metrics';
import { type Program, unusable } from './program.js';

/** ffmpeg says this and may still exit with 0. */
const CUT_OFF = /partial file|File ended prematurely|moov atom not found/;
const DAMAGE = /corrupt|Invalid data|error while decoding|End of file|invalid as first byte|concealing/i;
const FAULTS: [RegExp, ErrorCode, string][] = [
  [/not on whitelist/, 'UNSUPPORTED', 'this is not a video or sound file. Playlists, images and text are not read'],
  [/Permission denied/, 'BAD_INPUT', 'no permission to read it'],
  [/No space left/, 'WRITE_FAILED', 'the folder for temporary files is full'],
  [/(Decoder .*not found|no decoder found)/i, 'UNSUPPORTED', 'this ffmpeg has no decoder for its codec'],
  [/Unknown encoder/, 'SETUP', 'this ffmpeg lacks an encoder. Install a full build'],
  [/No such filter/, 'SETUP', 'this ffmpeg lacks a filter that reading video needs. Install a full build'],
];
const KEPT_LINES = 40;

/** The arguments that make a program write what a `Log` reads. */
export const LOG_ARGS = ['-v', 'level+warning'];

/** What ffmpeg or ffprobe says while it runs. */
export class Log {
  /** The first complaint about damaged data. */
  damage?: string;
  /** Whether a packet was shorter than its header says, as the last one of a cut file is. */
  hasShortPacket = false;
  /** Whether the duration is worked out from the first bit rate, as for an MP3 with no index. */
  guessesDuration = false;
  private isCutOff = false;
  private readonly errors: string[] = [];

  add(line: string): void {
    const words = line
      .replace(/^(\[[^\]]*\] )+/, '')
      .replace(/^file:.*: /, '')
      .replace(/\.$/, '');
    this.hasShortPacket ||= /^Packet corrupt/.test(words);
    this.guessesDuration ||= /^Estimating duration from bitrate/.test(words);
    if (!/^(\[[^\]]*\] )*\[(error|fatal|panic)\] /.test(line)) return;
    this.isCutOff ||= CUT_OFF.test(words);
    if (DAMAGE.test(words)) this.damage ??= words;
    if (this.errors.push(words) > KEPT_LINES) this.errors.shift();
  }

  /** Why the program failed, if it did. `status` is its exit code, or the signal that ended it. */
  failure(program: Program, status: number | string | null): VtgError | undefined {
    const cause = this.errors.join('\n');
    if (this.isCutOff) return new VtgError('BAD_INPUT', 'the file is cut off, or is not a video.', { cause });
    if (status === 0) return undefined;
    const [, code, known] = FAULTS.find(([sign]) => sign.test(cause)) ?? [];
    if (code) return new VtgError(code, `${known}.`, { cause });
    if (/Unrecognized option|Failed to set value .* for option/.test(cause))
      return unusable(program, `is another program, or older than 4.4 (${this.errors[0]})`);
    const words = `${program}: ${this.errors.at(-1) || `ended with ${status}`}`;
    const damaged =
      program === 'ffprobe'
        ? `this is not a video, or it is damaged (${words}).`
        : `the file is damaged or cut off (${words}). "ffmpeg -i FILE repaired.mp4" saves what can be read.`;
    return new VtgError('BAD_INPUT', this.damage ? damaged : `it could not be read (${words}).`, { cause });
  }
}
