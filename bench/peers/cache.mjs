import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export const CACHE = join(import.meta.dirname, '../../.cache/peers');

/** Runs a step of a set-up. Its output goes to stderr, as stdout is for the results. */
export function execute(command, args, env) {
  try {
    execFileSync(command, args, { stdio: ['ignore', 2, 2], env: { ...process.env, ...env } });
  } catch (cause) {
    if (cause.code !== 'ENOENT') throw cause;
    throw new Error(`This row needs ${command}. Install it, or leave the row out with --skip.`, { cause });
  }
}

/**
 * A folder in `.cache/peers` that `make` fills on first use. It is made anew if `make` was cut off, or if `recipe` has
 * changed: the versions, sources and whatever else decides its contents.
 */
export function cached(name, recipe, make) {
  const folder = join(CACHE, name);
  const stamp = join(folder, `made-${createHash('sha256').update(recipe.join('\n')).digest('hex').slice(0, 16)}`);
  if (!existsSync(stamp)) {
    console.error(`Making ${folder}...`);
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder, { recursive: true });
    make(folder);
    writeFileSync(stamp, '');
  }
  return folder;
}
