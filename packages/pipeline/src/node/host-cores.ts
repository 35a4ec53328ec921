import { existsSync, readFileSync } from 'node:fs';
import { availableParallelism, cpus, hostname } from 'node:os';

/** The kernels' own default has this limit too. */
const MOST_THREADS = 8;

/** The cores that a rank may run on. */
export interface RankCores {
  readonly host: string;
  /** Which they are, as Linux lists them. Other systems bind no process. */
  readonly list?: string;
  readonly count: number;
  /** Those of the whole host. */
  readonly ofHost: number;
}

export function ownCores(): RankCores {
  const status = existsSync('/proc/self/status') ? readFileSync('/proc/self/status', 'utf8') : '';
  const list = /^Cpus_allowed_list:\s*(.+)$/m.exec(status)?.[1];
  return { host: hostname(), list, count: availableParallelism(), ofHost: cpus().length };
}

/** A rank's threads: its cores, divided among the ranks that may run on the same ones. */
export function threadsOf({ host, list, count }: RankCores, all: readonly RankCores[]): number {
  const sharers = all.filter((other) => other.host === host && other.list === list).length;
  return Math.max(1, Math.min(Math.floor(count / sharers), MOST_THREADS));
}

/** What to tell the user, if the launcher has bound the ranks so that they use at most half of their host's cores. */
export function bindingAdvice(own: RankCores, all: readonly RankCores[]): string | undefined {
  const neighbours = all.filter(({ host }) => host === own.host);
  const used = neighbours.reduce((sum, rank) => sum + threadsOf(rank, all), 0);
  if (own.count >= own.ofHost || threadsOf(own, all) === MOST_THREADS || 2 * used > own.ofHost) return undefined;
  return `The ranks on this host are bound to ${used} of its ${own.ofHost} cores. To use more, give mpirun --bind-to none.`;
}
