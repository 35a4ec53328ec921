import { accessSync, type BigIntStats, constants, readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { folderSource, MANIFEST_FILE } from '@vtg/core/node';
import { VtgError } from '@vtg/metrics';
import { isRunFile } from '../node/run-folder.js';
import { expectWritable, writing } from '../node/write-file.js';

const ARRAY_FILE = /\.(?:np[yz]|h5|hdf5|safetensors)$/i;

/** What `vtg predict` reads. */
export interface PredictionInputs {
  /** Files, and folders that are read whole: features, token features and pretrained models. */
  readonly paths: readonly (string | undefined)[];
  /** The checkpoint's folder. */
  readonly run: string;
}

/** After a `statSync` of a pipe without `bigint`, Node 20 stops following symbolic links when it imports a package. */
function statOf(path: string): BigIntStats | undefined {
  try {
    return statSync(path, { bigint: true });
  } catch {
    return undefined;
  }
}

const isSame = (a?: BigIntStats, b?: BigIntStats): boolean => a !== undefined && a.ino === b?.ino && a.dev === b.dev;

const foldersAbove = (path: string): string[] =>
  dirname(path) === path ? [] : [dirname(path), ...foldersAbove(dirname(path))];

async function holdsPredictions(path: string): Promise<boolean> {
  const start = await folderSource(dirname(path)).read(basename(path), { start: 0, end: 2 ** 16 });
  return /^\{"qid":.*"pred_relevant_windows":/.test(new TextDecoder().decode(start));
}

/** Whether writing to `out` would change what an input holds. Links lead either way, so files are told by their inodes. */
async function wouldChange(input: string, out: string): Promise<boolean> {
  const [found, target] = [statOf(input), statOf(out)];
  const isFolder = found?.isDirectory();
  const name = basename(out).toLowerCase();
  if (isSame(found, target)) return true;
  if (isSame(statOf(isFolder ? input : dirname(input)), statOf(dirname(out)))) {
    const isRead = isFolder
      ? name === MANIFEST_FILE || ARRAY_FILE.test(name)
      : name === MANIFEST_FILE && ARRAY_FILE.test(input);
    if (isRead) return true;
  }
  if (!isFolder || !target || (await holdsPredictions(out))) return false;
  return (
    foldersAbove(realpathSync(out)).some((folder) => isSame(statOf(folder), found)) ||
    readdirSync(input).some((entry) => isSame(statOf(join(input, entry)), target))
  );
}

/** Throws, before any long work, if predictions cannot be written to `out`, or if an input would be lost or spoilt. */
export async function expectFreeToWrite(out: string, { paths, run }: PredictionInputs): Promise<void> {
  const target = statOf(out);
  if (target?.isDirectory())
    throw new VtgError('INVALID_ARGUMENT', `--out ${out} is a folder, but predictions need a file.`);
  // A device or a pipe, or whatever standard output leads to.
  if ((target && !target.isFile()) || /^\/(?:dev\/(?:std|fd\/)|proc\/)/.test(out)) return;
  const runFiles = readdirSync(run).filter(isRunFile);
  for (const input of [...paths, ...runFiles.map((name) => join(run, name))]) {
    if (input === undefined || !(await wouldChange(input, out))) continue;
    const place = isSame(statOf(input), target) ? '' : `, as a part of ${input}`;
    throw new VtgError('INVALID_ARGUMENT', `--out ${out} is one of the inputs${place}. Choose another place.`);
  }
  await writing(out, () => expectWritable(dirname(target ? realpathSync(out) : out)));
  if (target) await writing(out, () => accessSync(out, constants.W_OK));
}
