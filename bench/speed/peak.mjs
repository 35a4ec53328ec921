import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { execute } from '../peers/cache.mjs';

/** `{ instruction, perSecond }`: the most operations that `threads` can do here. peak.c is compiled into `folder`. */
export function measurePeak(threads, folder) {
  const program = join(folder, 'peak');
  const thisProcessor = process.arch === 'x64' ? '-march=native' : '-mcpu=native';
  execute('cc', ['-O2', thisProcessor, '-pthread', join(import.meta.dirname, 'peak.c'), '-o', program]);
  return JSON.parse(execFileSync(program, [threads], { encoding: 'utf8' }));
}
