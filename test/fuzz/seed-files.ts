import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The files under a folder whose names match, in a fixed order. */
export function seedFiles(folder: string, pattern: RegExp): Uint8Array[] {
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) => pattern.test(name));
  return names.sort().map((name) => readFileSync(join(folder, name)));
}
