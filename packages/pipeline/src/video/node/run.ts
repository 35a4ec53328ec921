import { spawn } from 'node:child_process';
import { resolve } from 'node:path';
import { SetupError } from '../../setup-error.js';

/** A local file. */
export interface MediaFile {
  readonly path: string;
}

/** The containers that hold all of their own data. Playlists, concat lists and image sequences open other files. */
const FORMATS = [
  'mov,matroska,avi,flv,live_flv,mpegts,mpeg,asf,ogg,mxf,nut,dv,rm,wtv,ivf,gif,yuv4mpegpipe,h264,hevc,m4v,mpegvideo',
  'mp3,wav,w64,flac,aac,ac3,aiff,caf,amr',
].join(',');

/** The arguments that open a file, and nothing else, whatever its name and content. */
export const inputArgs = ({ path }: MediaFile): string[] => [
  ...['-protocol_whitelist', 'file', '-format_whitelist', FORMATS],
  ...['-i', `file:${resolve(path)}`],
];

const INSTALL =
  'Install ffmpeg 4.4 or later, which includes ffprobe: "sudo apt install ffmpeg" on Debian or Ubuntu, "brew install ffmpeg" on macOS, "winget install ffmpeg" on Windows.';
/** ffmpeg says this and may still exit with 0. */
const CUT_OFF = /partial file|File ended prematurely|moov atom not found/;
const FAULTS: [RegExp, string][] = [
  [/not on whitelist/, 'this is not a video or sound file. Playlists, images and text are not read'],
  [/Permission denied/, 'no permission to read it'],
  [/(Decoder .*not found|no decoder found)/i, 'this ffmpeg has no decoder for its codec'],
  [/Unknown encoder/, 'this ffmpeg lacks an encoder. Install a full build'],
];
const DAMAGE = /corrupt|Invalid data|error while decoding|End of file/i;
const LOG_LENGTH = 4000;

function explain(program: string, log: string, status: string): string {
  const known = FAULTS.find(([sign]) => sign.test(log))?.[1];
  if (known) return known;
  const last = log.trim().split(/\r?\n/).at(-1) ?? '';
  const words = `${program}: ${last.replace(/^(\[[^\]]*\] )+|^file:.*: /, '').replace(/\.$/, '') || status}`;
  if (!DAMAGE.test(log)) return `it could not be read (${words})`;
  return program === 'ffprobe'
    ? `this is not a video, or it is damaged (${words})`
    : `the file is damaged or cut off (${words}). "ffmpeg -i FILE repaired.mp4" saves what can be read`;
}

/** Streams a program's output, as fast as it is taken. An abort or an early return kills the program. */
export async function* stream(
  program: 'ffmpeg' | 'ffprobe',
  args: readonly string[],
  signal?: AbortSignal,
): AsyncGenerator<Buffer> {
  signal?.throwIfAborted();
  const child = spawn(program, ['-v', 'error', ...args], { stdio: ['ignore', 'pipe', 'pipe'], windowsHide: true });
  let failure: NodeJS.ErrnoException | undefined;
  child.on('error', (error) => {
    failure = error;
  });
  const closed = new Promise((done) => child.once('close', done));
  // ffmpeg ignores gentler signals while it waits to write.
  const kill = () => child.kill('SIGKILL');
  signal?.addEventListener('abort', kill);
  let [log, cutOff] = ['', false];
  try {
    if (child.pid !== undefined) {
      child.stderr.setEncoding('utf8').on('data', (text: string) => {
        cutOff ||= CUT_OFF.test(log + text);
        log = (log + text).slice(-LOG_LENGTH);
      });
      for await (const chunk of child.stdout) {
        signal?.throwIfAborted();
        yield chunk;
      }
    }
    await closed;
  } finally {
    signal?.removeEventListener('abort', kill);
    if (child.pid !== undefined) kill();
    await closed;
  }
  signal?.throwIfAborted();
  if (failure) {
    const why = failure.code === 'ENOENT' ? `is not on the PATH. ${INSTALL}` : `did not start (${failure.message}).`;
    throw new SetupError(`video is read with ${program}, which ${why}`, { cause: failure });
  }
  if (cutOff) throw new Error('the file is cut off, or is not a video.', { cause: log });
  if (child.exitCode !== 0) {
    const status = `ended with ${child.signalCode ?? child.exitCode}`;
    throw new Error(`${explain(program, log, status)}.`, { cause: log });
  }
}

/** The whole of a small output. */
export async function collect(output: AsyncIterable<Buffer>): Promise<Buffer> {
  const chunks: Buffer[] = [];
  for await (const chunk of output) chunks.push(chunk);
  return Buffer.concat(chunks);
}
