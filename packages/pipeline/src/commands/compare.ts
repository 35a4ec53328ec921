import { existsSync, statSync } from 'node:fs';
import { compareSystems, type Prediction, VtgError } from '@vtg/metrics';
import { type Command, Option } from 'commander';
import { comparisonAsLatex, comparisonAsMarkdown } from '../report/comparison-table.js';
import {
  printResult,
  readPooledAnnotations,
  readPooledPredictions,
  repeated,
  type ScoringFlags,
  scoringOptions,
  toScoringOptions,
} from './scoring-options.js';

const FORMATS = { markdown: comparisonAsMarkdown, latex: comparisonAsLatex };

interface CompareFlags extends ScoringFlags {
  pred: string[];
  features?: string[];
  model?: string[];
  metric?: string[];
  format: keyof typeof FORMATS;
}

/** Splits at a mark, unless the text is the path of a file as it stands. */
function splitPaths(text: string, mark: string): string[] {
  return existsSync(text) ? [text] : text.split(mark);
}

/** Reads `[NAME=]FILE[+FILE][,FILE]`: the name, and for each seed the files to pool. */
function parseSystem(argument: string): { name: string; seeds: string[][] } {
  const [name, ...rest] = splitPaths(argument, '=');
  const seeds = splitPaths(rest.length > 0 ? rest.join('=') : name, ',').map((seed) => splitPaths(seed, '+'));
  if (name === '' || seeds.flat().includes('')) {
    throw new VtgError(
      'INVALID_ARGUMENT',
      `--pred ${argument}: a name or a file is empty. Write NAME=FILE,FILE with no spaces.`,
    );
  }
  return { name, seeds };
}

/** After a `statSync` of a pipe without `bigint`, Node 20 stops following symbolic links when it imports a package. */
const isFolder = (path: string): boolean => existsSync(path) && statSync(path, { bigint: true }).isDirectory();

/** The predictions of each seed that the paths stand for: one for pooled files, or those of a folder of `vtg train`. */
async function readSeeds(paths: readonly string[], flags: CompareFlags): Promise<Prediction[][]> {
  if (paths.length > 1 || !isFolder(paths[0])) return [await readPooledPredictions(paths)];
  // Only a run needs tfjs.
  return (await import('./run-predictions.js')).predictWithRuns(paths[0], flags);
}

async function compare(flags: CompareFlags): Promise<void> {
  const seedsByName = new Map<string, string[][]>();
  for (const { name, seeds } of flags.pred.map(parseSystem)) {
    seedsByName.set(name, [...(seedsByName.get(name) ?? []), ...seeds]);
  }
  if (seedsByName.size < 2)
    throw new VtgError('INVALID_ARGUMENT', 'compare needs two systems or more: --pred NAME=FILE --pred OTHER=FILE.');

  const truth = await readPooledAnnotations(flags.truth, flags);
  const systems: { name: string; runs: Prediction[][] }[] = [];
  for (const [name, seeds] of seedsByName) {
    const runs: Prediction[][] = [];
    for (const files of seeds) runs.push(...(await readSeeds(files, flags)));
    systems.push({ name, runs });
  }
  const options = { ...toScoringOptions(flags), metrics: flags.metric };
  printResult(flags, () => compareSystems(truth, systems, options), FORMATS[flags.format]);
}

/** Adds `vtg compare`. */
export function addCompareCommand(program: Command): void {
  const command = program
    .command('compare')
    .description('test systems against the first one, with a paired bootstrap over videos and seeds')
    .requiredOption('--truth <file>', 'annotations; repeat it to pool files', repeated)
    .requiredOption(
      '--pred <system>',
      'a system, as FILE or NAME=FILE; "," separates its seeds and "+" pools files into one seed; a folder of vtg train stands for the answers of each of its seeds; repeat it',
      repeated,
    )
    .option(
      '--features <path>',
      "for a run's answers, the videos' features (default: those that it trained on)",
      repeated,
    )
    .option('--model <file>', "the module that defines a run's model, if it is your own; repeat it", repeated)
    .option('--metric <key>', 'a figure to show, such as R1@0.5, or any key of "vtg score --json"; repeat it', repeated)
    .addOption(
      new Option('--format <format>', 'how to write the table')
        .choices(Object.keys(FORMATS))
        .default('markdown')
        .conflicts('json'),
    );
  scoringOptions(command).action(compare);
}
