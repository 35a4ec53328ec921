import { Command } from 'commander';
import manifest from '../package.json' with { type: 'json' };
import { addCompareCommand } from './commands/compare.js';
import { addModelCommands } from './commands/model-commands.js';
import { addScoreCommand } from './commands/score.js';
import { addVocabularyCommand } from './commands/vocabulary.js';
import { printable } from './report/printable.js';

/** Runs the `vtg` command. A failure prints one message, or with `VTG_DEBUG` set its stack, and sets the exit code. */
export async function main(argv: readonly string[]): Promise<void> {
  const { env } = process;
  // `pnpm vtg` runs at the workspace's root, but paths are meant from where it was typed.
  if (env.npm_package_name === 'vtg' && env.INIT_CWD && ['vtg', 'demo'].includes(env.npm_lifecycle_event ?? '')) {
    process.chdir(env.INIT_CWD);
  }
  // A reader such as `head` may leave early.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
  });

  const program = new Command('vtg').description('Find the time span that a sentence describes in a video.');
  program.version(manifest.version);
  addModelCommands(program);
  addScoreCommand(program);
  addCompareCommand(program);
  addVocabularyCommand(program);
  try {
    await program.parseAsync(argv);
  } catch (error) {
    console.error(env.VTG_DEBUG ? error : `vtg: ${printable(error instanceof Error ? error.message : String(error))}`);
    process.exitCode = 1;
  }
}
