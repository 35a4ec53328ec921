import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { decodeVersionedJson, encodeVersionedJson, naming } from '@vtg/core/internal';
import { z } from 'zod';
import { writeWholeFile } from './write-file.js';

const SEEDS_FILE = 'seeds.json';

const FORMAT = {
  name: 'list of seeds',
  version: 1,
  schema: z.object({ seeds: z.array(z.int()).min(1), outdated: z.array(z.int()) }),
};

/** What a folder with one run for each seed holds. */
export interface SeedList {
  readonly seeds: readonly number[];
  /** Those whose folders still have a run that `--overwrite` is to replace. */
  readonly outdated: readonly number[];
}

export const seedFolder = (folder: string, seed: number): string => join(folder, `seed-${seed}`);

export const hasSeeds = (folder: string): boolean => existsSync(join(folder, SEEDS_FILE));

export async function readSeeds(folder: string): Promise<SeedList | undefined> {
  const file = join(folder, SEEDS_FILE);
  const read = async (): Promise<SeedList> =>
    decodeVersionedJson(FORMAT, JSON.parse(await readFile(file, 'utf8')), 'DAMAGED');
  return hasSeeds(folder) ? naming(file, read, 'DAMAGED') : undefined;
}

export const writeSeeds = (folder: string, list: SeedList): Promise<void> =>
  writeWholeFile(join(folder, SEEDS_FILE), encodeVersionedJson(FORMAT, list));
