import { appendFile, readFile } from 'node:fs/promises';
import { writeWholeFile, writing } from './write-file.js';

/**
 * Makes a file hold `bytes`. If it holds their start, the rest is appended, so a program that has it open reads on.
 * An append that breaks off leaves another start of them, which the next call completes.
 */
export async function growFile(path: string, bytes: Uint8Array): Promise<void> {
  const held = await readFile(path).catch(() => undefined);
  if (!held?.equals(bytes.subarray(0, held.length))) return writeWholeFile(path, bytes);
  await writing(path, () => appendFile(path, bytes.subarray(held.length)));
}
