import { evaluate } from '@vtg/metrics';
import type { Command } from 'commander';
import { formatReport } from '../report/score-text.js';
import {
  printResult,
  readPooledAnnotations,
  readPooledPredictions,
  repeated,
  type ScoringFlags,
  scoringOptions,
  toScoringOptions,
} from './scoring-options.js';

interface ScoreFlags extends ScoringFlags {
  pred: string[];
  train?: string[];
  repeat?: string[];
}

async function score(flags: ScoreFlags): Promise<void> {
  const truth = await readPooledAnnotations(flags.truth, flags);
  const predictions = await readPooledPredictions(flags.pred);
  const training = flags.train && (await readPooledAnnotations(flags.train, flags));
  const repeat = flags.repeat && (await readPooledPredictions(flags.repeat));
  printResult(
    flags,
    () => evaluate(truth, predictions, { ...toScoringOptions(flags), training, repeat }),
    formatReport,
  );
}

/** Adds `vtg score`. */
export function addScoreCommand(program: Command): void {
  const command = program
    .command('score')
    .description('score predictions against annotations, with confidence intervals')
    .requiredOption('--truth <file>', 'annotations; repeat it to pool files', repeated)
    .requiredOption('--pred <file>', 'predictions, as QVHighlights JSON Lines; repeat it to pool files', repeated)
    .option('--train <file>', 'training annotations: adds the best fixed span and the unseen words', repeated)
    .option('--repeat <file>', 'a second decoding of the same queries: adds the stability figures', repeated);
  scoringOptions(command).action(score);
}
