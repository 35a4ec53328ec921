import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

/** Whether the native kernels should run on this machine. Where they should, tests fail without them. */
export function isNativeExpected(): boolean {
  if (process.env.CI) return true;
  if (process.platform !== 'linux' || process.arch !== 'x64') return false;
  const hasCompiler = spawnSync(process.env.CC ?? 'cc', ['--version']).status === 0;
  return hasCompiler && /\bavx2\b/.test(readFileSync('/proc/cpuinfo', 'utf8'));
}
