import { fstatSync, writeFileSync } from 'node:fs';
import { getSystemErrorMap } from 'node:util';
import { printable } from '../report/printable.js';

/** Node writes a redirected stream with one system call, and ignores a short write, as on a disk that fills up. */
function writeEveryByte(stream: NodeJS.WriteStream & { fd: number }): void {
  const stats = fstatSync(stream.fd);
  if (stream.isTTY || !(stats.isFile() || stats.isCharacterDevice())) return;
  stream._write = (chunk: Buffer, _encoding, done) => {
    try {
      writeFileSync(stream.fd, chunk);
    } catch (error) {
      // At once, since `--help` exits before the stream would report it.
      stream.emit('error', error);
    }
    done();
  };
}

let guarded = false;

/** Makes a failed write to stdout or stderr give one message and exit code 1. The work itself goes on. */
export function guardStandardStreams(): void {
  if (guarded) return;
  guarded = true;
  let failed = false;
  for (const stream of [process.stdout, process.stderr]) {
    writeEveryByte(stream);
    stream.on('error', ({ code, errno = 0, message }: NodeJS.ErrnoException) => {
      // A reader such as `head` may leave early.
      if (code === 'EPIPE' || failed) return;
      failed = true;
      const cause = getSystemErrorMap().get(errno)?.[1] ?? printable(message);
      if (stream === process.stdout) process.stderr.write(`vtg: the output is incomplete: ${cause}.\n`);
    });
  }
  process.on('exit', (code) => {
    if (failed && code === 0) process.exitCode = 1;
  });
}
