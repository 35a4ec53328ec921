/**
 * The processes that train one run together, as one of them sees it. `openMpi` in `@vtg/pipeline/node` gives those of
 * `mpirun`. Any other transport needs only this one operation.
 */
export interface RankGroup {
  /** This process's number, from 0. Rank 0 logs and saves. */
  readonly rank: number;
  /** The number of ranks. */
  readonly size: number;
  /**
   * Replaces each value with its sum over all ranks, which must be the same on each. It blocks, since a loss cannot await.
   * Every rank calls it in the same order, with an array of the same type and length. It throws if a rank is lost.
   */
  allReduce(values: Float32Array | Int32Array): void;
}
