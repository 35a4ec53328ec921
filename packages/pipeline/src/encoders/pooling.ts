import type { Vectors } from '@vtg/core';
import { z } from 'zod';

/** Where sentence-transformers says how a model's tokens become one vector. */
export const POOLING_FILE = '1_Pooling/config.json';

const MODES = ['mean', 'cls', 'lasttoken'] as const;
export type Pooling = (typeof MODES)[number];

/** The pooling that the contents of a {@link POOLING_FILE} name, as one `pooling_mode` or as a flag for each. */
export function parsePooling(json: unknown): Pooling {
  const config = z.record(z.string(), z.unknown()).catch({}).parse(json);
  const flagged = Object.keys(config)
    .filter((key) => key.startsWith('pooling_mode_') && config[key] === true)
    .map((key) => key.replace(/^pooling_mode_|_tokens?$/g, ''));
  const named = [config.pooling_mode ?? flagged].flat().join(' and ');
  const mode = MODES.find((known) => known === named);
  if (!mode) throw new Error(`the pooling must be one of ${MODES.join(', ')}, but is ${named || 'not given'}.`);
  return mode;
}

export function unitLength(vector: Float32Array): Float32Array {
  const length = Math.hypot(...vector) || 1;
  return vector.map((value) => value / length);
}

/** One vector of unit length for a text's tokens. */
export function pool({ values, steps, dim }: Vectors, pooling: Pooling): Float32Array {
  const [first, last] = { mean: [0, steps - 1], cls: [0, 0], lasttoken: [steps - 1, steps - 1] }[pooling];
  const sum = new Float32Array(dim);
  for (let row = first; row <= last; row++) for (let i = 0; i < dim; i++) sum[i] += values[row * dim + i];
  return unitLength(sum);
}
