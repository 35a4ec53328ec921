import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

const RANK = join(import.meta.dirname, 'rank.mjs');

/** Starts two ranks, each on a core of its own. */
export const TWO_RANKS = ['mpirun', '--allow-run-as-root', '--bind-to', 'hwthread', '-n', '2'];

/** Starts a rank in each of two network namespaces. */
export const TWO_HOSTS = [join(import.meta.dirname, 'two-hosts.sh')];

/** Trains the jobs, with a launcher's words or with none, and gives the folder of their results. */
export async function launch(launcher, jobs, folder) {
  writeFileSync(`${folder}.json`, JSON.stringify(jobs));
  const [command, ...words] = [...launcher, process.execPath, RANK, `${folder}.json`, folder];
  const [code] = await once(spawn(command, words, { stdio: ['ignore', 'inherit', 'inherit'] }), 'close');
  if (code !== 0) throw new Error(`${command} failed.`);
  return folder;
}
