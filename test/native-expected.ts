import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

/** Whether the native kernels should run on this machine. Where they should, tests fail without them. */
export function isNativeExpected(): boolean {
  if (process.env.CI) return true;
  // On Windows, a compiler that answers may still lack the system's libraries.
  if (process.platform !== 'linux' && process.platform !== 'darwin') return false;
  if (spawnSync(process.env.CC ?? 'cc', ['--version']).status !== 0) return false;
  if (process.arch === 'arm64') return true;
  return (
    process.platform === 'linux' && process.arch === 'x64' && /\bavx2\b/.test(readFileSync('/proc/cpuinfo', 'utf8'))
  );
}
