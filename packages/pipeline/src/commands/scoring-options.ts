import {
  type Annotation,
  isVtgError,
  PROTOCOLS,
  type Prediction,
  type ProtocolName,
  parsePredictions,
  type ScoringOptions,
  VtgError,
} from '@vtg/metrics';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { printableJson } from '../report/printable.js';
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

/** Computes a result and prints it, as JSON if the flags say so. */
export function printResult<Result>(
  flags: ScoringFlags,
  compute: () => Result,
  format: (result: Result) => string,
): void {
  let result: Result;
  try {
    result = compute();
  } catch (cause) {
    if (!(isVtgError(cause) && cause.message.includes('has no duration'))) throw cause;
    throw new VtgError(cause.code, `${cause.message} Give the lengths with --durations.`, { cause });
  }
  process.stdout.write(`${flags.json ? printableJson(result, 2) : format(result)}\n`);
}
