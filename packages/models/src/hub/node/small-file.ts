import { randomUUID } from 'node:crypto';
import { mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';

/** Has `create` make a file or a link beside `path`, and moves it there. Other processes see it whole or not at all. */
export async function replace(path: string, create: (draft: string) => Promise<void>): Promise<void> {
  const draft = `${path}.${randomUUID().slice(0, 8)}.tmp`;
  await mkdir(dirname(path), { recursive: true });
  try {
    await create(draft);
    await rename(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
}

/** Writes a file that only saves work later. Gives whether it could. */
export const writeNote = (path: string, text: string): Promise<boolean> =>
  replace(path, (draft) => writeFile(draft, text)).then(
    () => true,
    () => false,
  );

/** Reads such a file, if it can. */
export const readNote = (path: string): Promise<string | undefined> => readFile(path, 'utf8').catch(() => undefined);
