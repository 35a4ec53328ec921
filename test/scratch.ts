import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll } from 'vitest';

const root = mkdtempSync(join(tmpdir(), 'vtg-test-'));
afterAll(() => rmSync(root, { recursive: true, force: true }));

/** A new folder with these files, which is removed after the suite. */
export function folderWith(files = {}) {
  const folder = mkdtempSync(join(root, 'case-'));
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), contents);
  }
  return folder;
}
