// Under mpirun, rank 0 reads the run's folder and decides what to train. The other ranks follow it.
import { type TrainModelOptions, trainModel } from '@vtg/core';
import { Ranks } from '@vtg/core/internal';
import type { MpiRanks } from '../../node/mpi.js';
import { type BackendFlags, startBackend } from '../backend.js';
import { findDefinition, readModelCode } from '../definitions.js';
import { FlagInputs } from './inputs.js';
import { Interruption } from './interruption.js';
import type { GivenFlags, RunFlags } from './run-flags.js';

/** What a rank may have of its own: where its files are, and what it computes with. */
const OWN_FLAGS = [
  'model',
  'train',
  'val',
  'features',
  'text',
  'reasoner',
  'durations',
  'cache',
  'backend',
  'threads',
] as const;

/** Only rank 0 reads what these name. */
const FIRST_RANK_FLAGS = ['out', 'init', 'config'];

type CommandFlags = Omit<GivenFlags, 'seed'>;

/** One run, with the flags that rank 0 has filled in and the settings that it has read. */
export interface Job {
  readonly flags: RunFlags;
  readonly settings: Pick<TrainModelOptions, 'preset' | 'settings'>;
}

const ranksOf = (mpi: MpiRanks): Ranks => Ranks.of(mpi) as Ranks;

/** Starts a rank's backend. Threads that a run has saved may date from when it had a host to itself, so they are not used. */
export function startRankBackend({ backend }: BackendFlags, given: CommandFlags, mpi: MpiRanks): Promise<string> {
  return startBackend({ backend, threads: given.threads ?? mpi.threads });
}

/** Has the other ranks join a run. */
export function callFollowers(mpi: MpiRanks, job: Job): void {
  ranksOf(mpi).broadcast('job', job);
}

async function follow(mpi: MpiRanks, given: CommandFlags): Promise<void> {
  using interruption = new Interruption({ quiet: true });
  interruption.listen();
  const own = Object.fromEntries(OWN_FLAGS.flatMap((flag) => (given[flag] === undefined ? [] : [[flag, given[flag]]])));
  for (;;) {
    const job = ranksOf(mpi).broadcast<Job | undefined>('job');
    if (!job) return;
    const flags = { ...job.flags, ...own };
    const definition = await findDefinition(flags.model);
    await startRankBackend(flags, given, mpi);
    using inputs = new FlagInputs(flags);
    const { model } = await trainModel({
      definition,
      ...job.settings,
      inputs: (needed) => inputs.open(needed),
      stages: flags.stages,
      code: await readModelCode(flags.model),
      names: { train: flags.train, val: flags.val },
      signal: interruption.signal,
      ranks: mpi,
    });
    model.dispose();
  }
}

/** Runs `lead` on rank 0, while the others follow. Rank 0 alone reports a failure, unless the others have lost it. */
export async function leadOrFollow(mpi: MpiRanks, given: CommandFlags, lead: () => Promise<void>): Promise<void> {
  const ranks = ranksOf(mpi);
  const common = Object.entries(given).filter(([flag]) => ![...OWN_FLAGS, ...FIRST_RANK_FLAGS].includes(flag));
  try {
    await ranks.together(async () => {
      ranks.expectSame({ 'other flags': common.sort(([a], [b]) => a.localeCompare(b)) });
      if (!ranks.isFirst) return follow(mpi, given);
      await lead();
      ranks.broadcast('job', undefined);
    });
  } catch (error) {
    if (ranks.isFirst || ranks.areLost || process.env.VTG_DEBUG) throw error;
  } finally {
    mpi.close();
  }
}
