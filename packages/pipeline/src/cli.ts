import { inspect } from 'node:util';
import { isVtgError } from '@vtg/metrics';
import { Command } from 'commander';
import manifest from '../package.json' with { type: 'json' };
import { addCompareCommand } from './commands/compare.js';
import { withoutPasswords } from './commands/library/passwords.js';
import { addLibraryCommands } from './commands/library.js';
import { addModelCommands } from './commands/model-commands.js';
import { errorPlaces } from './commands/model-file/error-places.js';
import { addReportCommand } from './commands/report.js';
import { addScoreCommand } from './commands/score.js';
import { addVocabularyCommand } from './commands/vocabulary.js';
import { guardStandardStreams } from './node/standard-streams.js';
import { printable, printableLines } from './report/printable.js';

/** Node keeps ten, and tfjs's own frames fill those before the first of a user's. */
const STACK_FRAMES = 100;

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
  program.configureOutput({ outputError: (message, write) => write(printableLines(withoutPasswords(message))) });
  addModelCommands(program);
  addLibraryCommands(program);
  addScoreCommand(program);
  addCompareCommand(program);
  addReportCommand(program);
  addVocabularyCommand(program);
  return program;
}

/**
 * Runs the `vtg` command. A failure sets the exit code, and prints one message with any lines of the user's model that
 * led to it. With `VTG_DEBUG` set, it prints the whole stack.
 */
export async function main(argv: readonly string[]): Promise<void> {
  const { env } = process;
  // `pnpm vtg` runs at the workspace's root, but paths are meant from where it was typed.
  if (env.npm_package_name === 'vtg' && env.INIT_CWD && ['vtg', 'demo'].includes(env.npm_lifecycle_event ?? '')) {
    process.chdir(env.INIT_CWD);
  }
  guardStandardStreams();
  Error.stackTraceLimit = STACK_FRAMES;

  try {
    await createProgram().parseAsync(argv);
  } catch (error) {
    const message = `vtg: ${printable(describe(error))}${await errorPlaces(error)}`;
    const text = env.VTG_DEBUG ? printableLines(inspect(error)) : message;
    const hasPassword = argv.some((argument) => withoutPasswords(argument) !== argument);
    console.error(hasPassword ? withoutPasswords(text) : text);
    process.exitCode = 1;
  }
}
