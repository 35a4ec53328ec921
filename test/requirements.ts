import { spawnSync } from 'node:child_process';
import { hasPostgres } from './postgres.mjs';

export const hasFfmpeg = () => spawnSync('ffmpeg', ['-version']).status === 0;

/** What each mode leaves out, in words. */
function leftOut(mode) {
  if (mode === 'quick') {
    return [
      'These were the quick suites. The kernel suites, the slow ones, the other backends, and those that need ffmpeg,',
      'PostgreSQL, real data or a browser have steps of their own: see `bash .ci/run --list`.',
    ];
  }
  if (mode !== 'test') return [];
  return [
    ...(process.env.VTG_DATA ? [] : ['VTG_DATA is not set (see docs/data.md), so no *.data.* suite can run.']),
    ...(hasFfmpeg() ? [] : ['ffmpeg is not installed, so no *.ffmpeg.* suite can run.']),
    ...(hasPostgres()
      ? []
      : ['PostgreSQL is not installed, so no suite of the library can run: see `.ci/run library`.']),
  ];
}

/** Refuses a mode that this machine cannot run. After a run, says what it left out. */
export function setup({ vite }) {
  const { mode } = vite.config;
  if (mode === 'data' && !process.env.VTG_DATA) throw new Error('These suites need VTG_DATA: see docs/data.md.');
  if (['data', 'media', 'library'].includes(mode) && !hasFfmpeg())
    throw new Error('These suites need ffmpeg on the PATH.');
  return () => {
    for (const line of leftOut(mode)) console.log(line);
  };
}
