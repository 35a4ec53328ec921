/** Where Open MPI, MPICH and Intel MPI, MVAPICH, and Slurm's srun say how many processes they have started. */
const SIZE_VARIABLES = ['OMPI_COMM_WORLD_SIZE', 'PMI_SIZE', 'MV2_COMM_WORLD_SIZE', 'SLURM_STEP_NUM_TASKS'];

/** How many processes an MPI launcher has started, of which this is one. It is 1 without a launcher, or with `VTG_MPI=off`. */
export function launchedProcesses(): number {
  if (process.env.VTG_MPI === 'off') return 1;
  return SIZE_VARIABLES.map((name) => Number(process.env[name])).find((size) => size >= 1) ?? 1;
}

/** Ends a refusal. */
export const IF_SEPARATE = 'If the processes are separate runs, each with its own folder, set VTG_MPI=off.';
