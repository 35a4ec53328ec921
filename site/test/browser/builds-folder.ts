import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** A global set-up, which gives `buildOnce` a folder for the whole run. */
export default function setup(project) {
  const folder = mkdtempSync(join(tmpdir(), 'vtg-builds-'));
  project.provide('builds', folder);
  return () => rmSync(folder, { recursive: true, force: true });
}
