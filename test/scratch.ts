import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll } from 'vitest';

// The real path: on macOS the temporary folder is behind a link, and on Windows it may have a short name.
const root = mkdtempSync(join(realpathSync.native(tmpdir()), 'vtg-test-'));

afterAll(() => {
  try {
    rmSync(root, { recursive: true, force: true });
  } catch (error) {
    // Windows cannot delete a file that is still mapped into memory.
    if (process.platform !== 'win32') throw error;
  }
});

/** A new folder with these files, which is removed after the suite. */
export function folderWith(files = {}) {
  const folder = mkdtempSync(join(root, 'case-'));
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), contents);
  }
  return folder;
}
