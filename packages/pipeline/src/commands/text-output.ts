import { writeWholeFile } from '../node/write-file.js';
import { expectNew, writeNewFile } from '../results/node/new-file.js';
import { notice } from './annotation-files.js';

/** Gives the function that writes a text file. It refuses at once if the file is there and must stay. */
export async function textOutput(path: string, overwrite = false): Promise<(text: string) => Promise<void>> {
  if (!overwrite) await expectNew(path);
  return async (text) => {
    await (overwrite ? writeWholeFile : writeNewFile)(path, text);
    notice(`Wrote ${path}.`);
  };
}
