import { expectNew, writeNewFile } from '../results/node/new-file.js';
import { notice } from './annotation-files.js';

/** Gives the function that writes a text file. It refuses at once if the file is there and must stay. */
export async function textOutput(path: string, overwrite?: boolean): Promise<(text: string) => Promise<void>> {
  await expectNew(path, { overwrite });
  return async (text) => {
    await writeNewFile(path, text, { overwrite });
    notice(`Wrote ${path}.`);
  };
}
