import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { VtgError } from '@vtg/metrics';

export type Program = 'ffmpeg' | 'ffprobe';

const INSTALL =
  'Install ffmpeg 4.4 or later, which includes ffprobe: "sudo apt install ffmpeg" on Debian or Ubuntu, "brew install ffmpeg" on macOS, "winget install ffmpeg" on Windows.';

const variableOf = (program: Program): string => `${program.toUpperCase()}_PATH`;

/** What to start: `FFMPEG_PATH` or `FFPROBE_PATH`; else the ffprobe beside `FFMPEG_PATH`; else the one on the PATH. */
export function locate(program: Program): string {
  const [given, ffmpeg] = [process.env[variableOf(program)], process.env.FFMPEG_PATH];
  if (given || !ffmpeg) return given || program;
  const beside = join(dirname(ffmpeg), /\.exe$/i.test(ffmpeg) ? 'ffprobe.exe' : 'ffprobe');
  return basename(ffmpeg) !== ffmpeg && existsSync(beside) ? beside : program;
}

/** @param fault - What the program did, such as "did not start (EACCES)". */
export function unusable(program: Program, fault: string, cause?: NodeJS.ErrnoException): VtgError {
  const variable = variableOf(program);
  const isMissing = cause?.code === 'ENOENT';
  const message = process.env[variable]
    ? `${variable} is ${process.env[variable]}, which ${isMissing ? 'does not exist' : fault}. Set it to the file of ${program}.`
    : `video is read with ${program}, which ${isMissing ? 'is not on the PATH' : fault}. ${INSTALL} If it is elsewhere, set ${variable}.`;
  return new VtgError('SETUP', message, { cause });
}
