import { readdirSync, readFileSync } from 'node:fs';
import { join, sep } from 'node:path';

/** The files under a folder whose names match, in a fixed order. */
export function seedFiles(folder: string, pattern: RegExp): Uint8Array[] {
  const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  const names = paths.map((path) => path.replaceAll(sep, '/')).filter((name) => pattern.test(name));
  return names.sort().map((name) => readFileSync(join(folder, name)));
}
