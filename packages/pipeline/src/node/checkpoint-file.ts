import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type Checkpoint, decodeCheckpoint } from '@vtg/core';
import { naming } from '@vtg/core/internal';
import { VtgError } from '@vtg/metrics';
import { statInput } from '../video/node/input.js';
import { hasSeeds } from './seeds-folder.js';

/** The checkpoint's name in a run folder. */
export const MODEL_FILE = 'model.safetensors';

/** The checkpoint of a run folder, or the file that `path` is. */
export async function readCheckpoint(path: string): Promise<Checkpoint & { path: string; bytes: Uint8Array }> {
  const found = await naming(path, () => statInput(path, 'run folder or checkpoint'));
  const file = found.isDirectory() ? join(path, MODEL_FILE) : path;
  if (!existsSync(file) && hasSeeds(path))
    throw new VtgError(
      'INVALID_ARGUMENT',
      `${path} has a run for each of several seeds. Name one of its folders seed-N.`,
    );
  if (!existsSync(file))
    throw new VtgError(
      'NOT_FOUND',
      `${path} has no ${MODEL_FILE}: it is no run, or one that has not finished an epoch.`,
    );
  return naming(file, async () => {
    const bytes = await readFile(file);
    return { ...decodeCheckpoint(bytes), path: file, bytes };
  });
}
