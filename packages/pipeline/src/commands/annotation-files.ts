import { readFile } from 'node:fs/promises';
import {
  type Annotation,
  decodeText,
  describeFaults,
  type ErrorCode,
  isVtgError,
  parseAnnotations,
  parseDurations,
  repairAnnotations,
  VtgError,
} from '@vtg/metrics';
import { type Command, Option } from 'commander';
import { printable } from '../report/printable.js';

/** The values of the flags that {@link annotationOptions} adds. */
export interface AnnotationOptions {
  /** The path of a file of videos' lengths. */
  durations?: string;
  annotators?: 'consensus' | 'all';
}

const TOO_LARGE: [ErrorCode, string] = ['TOO_LARGE', 'the file is larger than the 512 MB of text that can be read'];
const READ_FAULTS: Record<string, [ErrorCode, string]> = {
  ENOENT: ['NOT_FOUND', 'no such file'],
  ENOTDIR: ['NOT_FOUND', 'no such file'],
  EISDIR: ['BAD_INPUT', 'this is a folder, not a file'],
  EACCES: ['BAD_INPUT', 'permission to read it is denied'],
  ERR_FS_FILE_TOO_LARGE: TOO_LARGE,
  ERR_STRING_TOO_LONG: TOO_LARGE,
};

/** Prints one line about a file to stderr. */
export function notice(message: string): void {
  process.stderr.write(`${printable(message)}\n`);
}

async function readText(path: string): Promise<string> {
  try {
    return decodeText(await readFile(path), { source: path });
  } catch (cause) {
    if (isVtgError(cause)) throw cause;
    const { code: systemCode = '', message } = cause as NodeJS.ErrnoException;
    const [code, fault] = READ_FAULTS[systemCode] ?? ['BAD_INPUT', message];
    throw new VtgError(code, `${path}: ${fault}.`, { cause });
  }
}

/** Reads a text file and parses it. An error in reading it names the file. */
export async function parseFile<Result>(path: string, parse: (text: string) => Result): Promise<Result> {
  return parse(await readText(path));
}

/** Adds the flags of {@link readAnnotations} to a command. */
export function annotationOptions(command: Command): Command {
  return command
    .option('--durations <file>', "videos' lengths, for annotations that give none (JSON or CSV)")
    .addOption(
      new Option('--annotators <which>', 'the spans to keep where annotators disagree (DiDeMo)')
        .choices(['consensus', 'all'])
        .default('consensus'),
    );
}

/** The lengths in the file that `--durations` names, if it names one. */
export async function readDurations({
  durations: source,
}: AnnotationOptions): Promise<ReadonlyMap<string, number> | undefined> {
  return source ? parseFile(source, (text) => parseDurations(text, { source })) : undefined;
}

/** Reads an annotation file of any supported format. Spans are in seconds, and otherwise as written. */
export async function readAnnotations(
  path: string,
  options: AnnotationOptions = {},
  ignoreQueries = false,
): Promise<Annotation[]> {
  const { annotators } = options;
  const durations = await readDurations(options);
  const file = await parseFile(path, (text) =>
    parseAnnotations(text, { source: path, durations, annotators, ignoreQueries }),
  );
  if (file.fromFrames > 0) notice(`${path}: queries converted from frame numbers to seconds: ${file.fromFrames}.`);
  if (file.disputed > 0) {
    const kept = annotators === 'all' ? 'all their spans' : 'the span with the most votes';
    notice(`${path}: queries whose annotators disagree: ${file.disputed}; kept ${kept}.`);
  }
  return file.annotations;
}

/** Clips spans to their video and removes the unusable ones, with the counts on stderr. Every annotation is kept. */
export function repairAndReport(annotations: readonly Annotation[], path: string): Annotation[] {
  const { annotations: repaired, faults } = repairAnnotations(annotations);
  const found = describeFaults(faults);
  if (found) notice(`${path}: spans: ${found}.`);
  return repaired;
}
