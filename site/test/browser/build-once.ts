import { cpSync, existsSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { inject } from 'vitest';
import { folderWith } from '../../../test/scratch.js';

/** Gives a folder with a copy of what `build(outDir)` writes. The suites of a run, in both browsers, share one build. */
export async function buildOnce(name, build) {
  const built = join(inject('builds'), name);
  if (!existsSync(built)) {
    await build(`${built}.partial`);
    renameSync(`${built}.partial`, built);
  }
  const copy = folderWith();
  cpSync(built, copy, { recursive: true });
  return copy;
}
