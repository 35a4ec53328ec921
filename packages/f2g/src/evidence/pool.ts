import * as tf from '@tensorflow/tfjs';
import { type HostArray, padSequences, type Sequence, type TimeBase, type Vectors } from '@vtg/core';
import { decodeVersioned, encodeVersioned } from '@vtg/core/internal';
import { type Moment, VtgError } from '@vtg/metrics';
import { z } from 'zod';

/** What perception found in one video, before any query (F2G, Eq. 15). It is plain data on the host. */
export interface EvidencePool {
  readonly time: TimeBase;
  /** The coarse spans `T_k` in seconds, each with its objectness. A unit's ID is its place in this list. */
  readonly units: readonly Moment[];
  /** `P`, `[K, M, D]`. A model without evidence tokens has none. */
  readonly tokens?: HostArray;
  /** The objectness of every step's proposal. */
  readonly centerScores: readonly number[];
}

/** A pool, and a digest of the weights and features that it was built from. */
export interface StoredPool {
  readonly pool: EvidencePool;
  readonly source: string;
}

const seconds = z.number().positive();

const FORMAT = {
  name: 'evidence pool',
  key: 'vtg.pool',
  version: 2,
  // Version 2 adds only the checksum.
  migrations: { 1: <Contents>(contents: Contents) => contents },
  schema: z.object({
    source: z.string(),
    time: z.object({ steps: z.int().min(1), step: seconds, duration: seconds }),
    units: z.array(z.object({ start: z.number().min(0), end: seconds, score: z.number() })).min(1),
    centerScores: z.array(z.number()),
  }),
};

/** A pool as one safetensors file: the tokens as its array, and the rest in its metadata. */
export function encodePool({ pool: { tokens, ...rest }, source }: StoredPool): Uint8Array {
  return encodeVersioned(FORMAT, { ...rest, source }, tokens ? { tokens } : {});
}

/** Reads what an F2G index's `save` gave. */
export function decodePool(bytes: Uint8Array): StoredPool {
  const {
    document: { source, ...rest },
    arrays: { tokens },
  } = decodeVersioned(FORMAT, bytes);
  if (tokens && (tokens.shape.length !== 3 || tokens.shape[0] !== rest.units.length)) {
    throw new VtgError(
      'DAMAGED',
      `the evidence pool is damaged: it has ${rest.units.length} units, and tokens [${tokens.shape.join(', ')}].`,
    );
  }
  return { pool: { ...rest, ...(tokens && { tokens }) }, source };
}

/** A video and its evidence tokens as a batch of one. The caller disposes the tensors. */
export function toTensors(video: Vectors, { tokens }: EvidencePool): { video: Sequence; evidence?: tf.Tensor4D } {
  return {
    video: padSequences([video]),
    evidence: tokens && tf.tensor(tokens.values.slice(), [1, ...tokens.shape] as [number, number, number, number]),
  };
}
