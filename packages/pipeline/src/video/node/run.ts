import { spawn } from 'node:child_process';
import { resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { LOG_ARGS, Log } from './log.js';
import { locate, type Program, unusable } from './program.js';

/** A local file. */
export interface MediaFile {
  readonly path: string;
  /** Whether to look for tracks in the first 100 MB, and not only in the first seconds. */
  readonly looksFar?: boolean;
}

/** The containers that hold all of their own data. Playlists, concat lists and image sequences open other files. */
const FORMATS = [
  'mov,matroska,avi,flv,live_flv,mpegts,mpeg,asf,ogg,mxf,nut,dv,rm,wtv,ivf,gif,yuv4mpegpipe,h264,hevc,m4v,mpegvideo',
  'mp3,wav,w64,flac,aac,ac3,aiff,caf,amr',
].join(',');

/** The arguments that open a file, and nothing else, whatever its name and content. */
export const inputArgs = ({ path, looksFar }: MediaFile): string[] => [
  ...(looksFar ? ['-probesize', '100M', '-analyzeduration', '3600M'] : []),
  ...['-protocol_whitelist', 'file', '-format_whitelist', FORMATS],
  ...['-i', `file:${resolve(path)}`],
];

/** Streams a program's output, as fast as it is taken. An abort or an early return kills the program. */
export async function* stream(
  program: Program,
  args: readonly string[],
  signal?: AbortSignal,
  log = new Log(),
): AsyncGenerator<Buffer> {
  signal?.throwIfAborted();
  const child = spawn(locate(program), [...LOG_ARGS, ...args], {
    stdio: ['ignore', 'pipe', 'pipe'],
    windowsHide: true,
    env: { ...process.env, AV_LOG_FORCE_NOCOLOR: '1' },
  });
  let failure: NodeJS.ErrnoException | undefined;
  child.on('error', (error) => {
    failure = error;
  });
  const closed = new Promise((done) => child.once('close', done));
  // ffmpeg ignores gentler signals while it waits to write.
  const kill = () => child.kill('SIGKILL');
  signal?.addEventListener('abort', kill);
  try {
    if (child.pid !== undefined) {
      createInterface(child.stderr).on('line', (line) => log.add(line));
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
  if (failure) throw unusable(program, `did not start (${failure.code})`, failure);
  const fault = log.failure(program, child.signalCode ?? child.exitCode);
  if (fault) throw fault;
}

/** The whole of a small output. */
export async function collect(output: AsyncIterable<Buffer>): Promise<Buffer> {
  const chunks: Buffer[] = [];
  for await (const chunk of output) chunks.push(chunk);
  return Buffer.concat(chunks);
}
