import {
  type Annotation,
  PROTOCOLS,
  type Prediction,
  type ProtocolName,
  parsePredictions,
  type ScoringOptions,
} from '@vtg/metrics';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { printable } from '../report/printable.js';
import { type AnnotationOptions, annotationOptions, parseFile, readAnnotations } from './annotation-files.js';

/** The values of the flags that {@link scoringOptions} adds. */
export interface ScoringFlags extends AnnotationOptions {
  truth: string[];
  protocol: ProtocolName;
  round?: number;
  rejectBelow?: number;
  resamples?: number;
  level?: number;
  seed?: number;
  json?: boolean;
}

/** Commander's parser for a flag that may be repeated. */
export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

function toNumber(value: string): number {
  if (value.trim() === '' || !Number.isFinite(Number(value))) throw new InvalidArgumentError('It must be a number.');
  return Number(value);
}

/** Adds the flags that `score` and `compare` share, after those that name the input. */
export function scoringOptions(command: Command): Command {
  return annotationOptions(command)
    .addOption(
      new Option('--protocol <name>', 'whose rules to score by').choices(Object.keys(PROTOCOLS)).default('vtg'),
    )
    .option('--round <seconds>', "round moments to this step, or with 0 not at all (default: the protocol's)", toNumber)
    .option('--reject-below <confidence>', 'count a query as rejected if its confidence is lower', toNumber)
    .option('--resamples <count>', 'bootstrap resamples, or 0 for no intervals (default: 1000)', toNumber)
    .option('--level <share>', 'confidence level of the intervals (default: 0.95)', toNumber)
    .option('--seed <number>', 'seed of the bootstrap (default: 0)', toNumber)
    .option('--json', 'print JSON');
}

/** The flags as `@vtg/metrics` takes them. */
export function toScoringOptions({
  protocol,
  round,
  rejectBelow,
  resamples,
  level,
  seed,
}: ScoringFlags): ScoringOptions {
  return { protocol, roundTo: round, rejectBelow, resamples, level, seed };
}

async function readInTurn<Item>(paths: readonly string[], read: (path: string) => Promise<Item[]>): Promise<Item[]> {
  const files: Item[][] = [];
  for (const path of paths) files.push(await read(path));
  return files.flat();
}

/** The annotations of several files, pooled. */
export function readPooledAnnotations(paths: readonly string[], options: AnnotationOptions): Promise<Annotation[]> {
  return readInTurn(paths, (path) => readAnnotations(path, options));
}

/** The predictions of several files, pooled. */
export function readPooledPredictions(paths: readonly string[]): Promise<Prediction[]> {
  return readInTurn(paths, (path) => parseFile(path, (text) => parsePredictions(text, { source: path })));
}

/** Computes a result and prints it, as JSON if the flags say so. An error, which may quote a file, is safe to print. */
export function printResult<Result>(
  flags: ScoringFlags,
  compute: () => Result,
  format: (result: Result) => string,
): void {
  let result: Result;
  try {
    result = compute();
  } catch (cause) {
    const message = printable((cause as Error).message);
    const hint = message.includes('has no duration') ? ' Give the lengths with --durations.' : '';
    throw new Error(message + hint, { cause });
  }
  // JSON.stringify leaves some control characters raw, and printable's escapes are JSON's too.
  const json = () => JSON.stringify(result, null, 2).split('\n').map(printable).join('\n');
  process.stdout.write(`${flags.json ? json() : format(result)}\n`);
}
