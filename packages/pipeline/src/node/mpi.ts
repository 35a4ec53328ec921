import type { RankGroup } from '@vtg/core';
import { Ranks } from '@vtg/core/internal';
import { isVtgError, VtgError } from '@vtg/metrics';
import { bindingAdvice, ownCores, threadsOf } from './host-cores.js';
import { IF_SEPARATE, launchedProcesses } from './launcher.js';
import { bindMpi, type MpiLibrary } from './mpi-library.js';

/** The ranks that `mpirun` has started. */
export interface MpiRanks extends RankGroup {
  /** This rank's share of its host's cores, for `useFastBackend`. */
  readonly threads: number;
  /** Says how to use more cores, if `mpirun` has bound the ranks to few of them. */
  readonly advice?: string;
  /** Waits for the other ranks, and leaves MPI for good. A process that exits with the code 0 does this by itself. */
  close(): void;
}

const DEFAULT_TIMEOUT_SECONDS = 1800;

/**
 * Ranks wait for each other in sums of a few numbers. One that has waited longer than `SPIN_MS` there takes naps, each a
 * small share of its wait so far, and leaves its core to others. Longer sums move only while they are tested.
 */
const [FEW_NUMBERS, SPIN_MS, NAP_SHARE, LONGEST_NAP_MS] = [1024, 1, 0.05, 5];

const neverWoken = new Int32Array(new SharedArrayBuffer(4));

function timeoutSeconds(): number {
  const given = process.env.VTG_MPI_TIMEOUT;
  const seconds = Number(given || DEFAULT_TIMEOUT_SECONDS);
  if (seconds > 0) return seconds;
  throw new VtgError('INVALID_ARGUMENT', `VTG_MPI_TIMEOUT must be a number of seconds above 0, but is "${given}".`);
}

function join(library: MpiLibrary): Omit<MpiRanks, 'threads' | 'advice'> {
  const timeout = timeoutSeconds();
  const { rank, size } = library.init();
  /** MPI may still write to the array of a sum that never ended, so it is kept. */
  let unfinished: Float32Array | Int32Array | undefined;
  let isClosed = false;
  const lost = (): VtgError =>
    new VtgError(
      'SETUP',
      `Rank ${rank} has waited ${timeout} s for the others, so one seems lost. The run can go on from its last save. If a rank is only slow, raise VTG_MPI_TIMEOUT.`,
    );

  function allReduce(values: Float32Array | Int32Array): void {
    if (isClosed) throw new Error('allReduce: these ranks have been closed.');
    if (unfinished) throw lost();
    unfinished = values;
    const began = performance.now();
    for (const isDone = library.startSum(values); !isDone(); ) {
      const waited = performance.now() - began;
      if (waited > 1000 * timeout) throw lost();
      if (waited > SPIN_MS && values.length <= FEW_NUMBERS)
        Atomics.wait(neverWoken, 0, 0, Math.min(NAP_SHARE * waited, LONGEST_NAP_MS));
    }
    unfinished = undefined;
  }

  function close(): void {
    if (!isClosed && !unfinished) library.finalize();
    isClosed = true;
  }

  // After a failure the others may never come. The launcher ends them when this process exits without them.
  process.on('exit', (code) => code === 0 && close());
  return { rank, size, allReduce, close };
}

async function start(launched: number): Promise<MpiRanks> {
  const refusal = (reason: string, cause?: unknown): VtgError =>
    new VtgError('SETUP', `A launcher has started ${launched} processes, but ${reason} ${IF_SEPARATE}`, { cause });
  const library = await bindMpi().catch((error) => {
    throw isVtgError(error) ? refusal(error.message.replace(/\.?$/, '.'), error.cause) : error;
  });
  const group = join(library);
  const ranks = group.size === launched && Ranks.of(group);
  if (!ranks) {
    group.close();
    throw refusal(`Open MPI knows of ${group.size}. Start them with Open MPI's own mpirun, or with srun --mpi=pmix.`);
  }
  const all = ranks.gather('cores', ownCores());
  const own = all[group.rank];
  return { ...group, threads: threadsOf(own, all), advice: bindingAdvice(own, all) };
}

let opened: Promise<MpiRanks> | undefined;

/**
 * Joins the other processes that `mpirun` has started, for the option `ranks` of `trainModel`. Gives `undefined` in a
 * process that is alone, so the same program also runs without MPI. It needs Open MPI, and the package `koffi`.
 */
export async function openMpi(): Promise<MpiRanks | undefined> {
  const launched = launchedProcesses();
  if (launched === 1) return undefined;
  opened ??= start(launched);
  return opened;
}
