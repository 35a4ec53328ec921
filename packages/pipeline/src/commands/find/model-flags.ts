import { statSync } from 'node:fs';
import { VtgError } from '@vtg/metrics';

const isCode = (path: string): boolean =>
  /\.[cm]?[jt]s$/.test(path) && !statSync(path, { throwIfNoEntry: false })?.isDirectory();

/** Tells apart what `--model` names, in either order: a trained model, and the file that defines it. */
export function modelFlags({ model = [], definition }: { model?: readonly string[]; definition?: string }): {
  run?: string;
  file?: string;
} {
  const runs = model.filter((path) => !isCode(path));
  const files = [...model.filter(isCode), ...(definition === undefined ? [] : [definition])];
  const twice = [runs, files].find(({ length }) => length > 1);
  if (twice) {
    throw new VtgError(
      'INVALID_ARGUMENT',
      `--model takes one run, and one file that defines its model, but has ${twice.join(' and ')}.`,
    );
  }
  if (files.length > runs.length)
    throw new VtgError(
      'INVALID_ARGUMENT',
      `${files[0]} holds no weights. Also give its trained run, with --model RUN.`,
    );
  return { run: runs[0], file: files[0] };
}
