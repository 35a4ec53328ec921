import { writeFileSync } from 'node:fs';
import { Socket } from 'node:net';
import type { Writable } from 'node:stream';
import { getSystemErrorMap } from 'node:util';
import { printable } from '../report/printable.js';

/** Node writes a redirected stream with one system call, and ignores a short write, as on a disk that fills up. */
function writeEveryByte(stream: Writable & { fd: number }): void {
  // Terminals and pipes are sockets, which write everything. Do not ask `fstatSync`: after it has seen a pipe, Node 20
  // stops following symbolic links when it imports a package.
  if (stream instanceof Socket) return;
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
