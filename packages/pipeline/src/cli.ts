import { inspect } from 'node:util';
import { isVtgError } from '@vtg/metrics';
import { Command } from 'commander';
import manifest from '../package.json' with { type: 'json' };
import { addCompareCommand } from './commands/compare.js';
import { addModelCommands } from './commands/model-commands.js';
import { addScoreCommand } from './commands/score.js';
import { addVocabularyCommand } from './commands/vocabulary.js';
import { guardStandardStreams } from './node/standard-streams.js';
import { printable, printableLines } from './report/printable.js';

function describe(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  // Node puts this character for the bytes of a name that are not UTF-8, so the name no longer leads to the file.
  const mayBeMisnamed = isVtgError(error, 'NOT_FOUND') && message.includes('\uFFFD');
  return mayBeMisnamed ? `${message} If a name is not UTF-8, rename it.` : message;
}

/** The commands with their flags. `docs/commands.md` is generated from it. */
export function createProgram(): Command {
  const program = new Command('vtg').description('Find the time span that a sentence describes in a video.');
  program.version(manifest.version);
  // Commander's messages quote the arguments.
  program.configureOutput({ outputError: (message, write) => write(printableLines(message)) });
  addModelCommands(program);
  addScoreCommand(program);
  addCompareCommand(program);
  addVocabularyCommand(program);
  return program;
}

/** Runs the `vtg` command. A failure prints one message, or with `VTG_DEBUG` set its stack, and sets the exit code. */
export async function main(argv: readonly string[]): Promise<void> {
  const { env } = process;
  // `pnpm vtg` runs at the workspace's root, but paths are meant from where it was typed.
  if (env.npm_package_name === 'vtg' && env.INIT_CWD && ['vtg', 'demo'].includes(env.npm_lifecycle_event ?? '')) {
    process.chdir(env.INIT_CWD);
  }
  guardStandardStreams();

  try {
    await createProgram().parseAsync(argv);
  } catch (error) {
    console.error(env.VTG_DEBUG ? printableLines(inspect(error)) : `vtg: ${printable(describe(error))}`);
    process.exitCode = 1;
  }
}
