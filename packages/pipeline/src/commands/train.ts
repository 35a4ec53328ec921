import { openMpi } from '../node/mpi.js';
import { hasSeeds } from '../node/seeds-folder.js';
import { leadOrFollow } from './training/followers.js';
import type { GivenFlags } from './training/run-flags.js';
import { trainSeeds } from './training/seeds.js';
import { trainRun } from './training/train-run.js';

export type TrainFlags = Omit<GivenFlags, 'seed'> & { seed?: number[] };

async function trainAll({ seed: seeds = [], ...flags }: TrainFlags): Promise<void> {
  if (seeds.length > 1 || hasSeeds(flags.out)) await trainSeeds(flags, seeds);
  else await trainRun({ ...flags, seed: seeds[0] });
}

/** `vtg train`. */
export async function trainCommand(flags: TrainFlags): Promise<void> {
  const mpi = await openMpi();
  await (mpi ? leadOrFollow(mpi, flags, () => trainAll(flags)) : trainAll(flags));
}
