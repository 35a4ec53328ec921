import * as tf from '@tensorflow/tfjs';
import type { WeightType } from '@vtg/core';
import { WEIGHT_TYPES, weightMemory } from '@vtg/core/internal';
import { VtgError } from '@vtg/metrics';

/** The fastest type on our kernels. */
const DEFAULT_DTYPE: WeightType = 'int8';

/** How a pretrained network is loaded. */
export interface LoadOptions {
  /**
   * The type in which its matrices are stored. Default `int8`. A backend with no kernels for that, such as tfjs's cpu,
   * computes in float32 whatever the type, and defaults to `f32`.
   */
  readonly dtype?: WeightType;
  /**
   * The parts to train in full: paths such as `encoder.layer.5`, or `true` for all. They are loaded as float32 variables,
   * and are not frozen. Default: none.
   */
  readonly trainable?: boolean | readonly string[];
  /** Stops the work when it is aborted. */
  readonly signal?: AbortSignal;
}

/** Throws unless the option `dtype` is left out or names a type. */
export function checkDtype(dtype: unknown): void {
  if (dtype === undefined || WEIGHT_TYPES.includes(dtype as WeightType)) return;
  throw new VtgError(
    'INVALID_ARGUMENT',
    `dtype must be one of ${WEIGHT_TYPES.join(', ')}, but is ${JSON.stringify(dtype)}.`,
  );
}

/** The default on the active backend. Where weights are widened anyway, rounding them would only cost time and accuracy. */
export const defaultDtype = (): WeightType => (weightMemory().hold ? DEFAULT_DTYPE : 'f32');

/** The default for a network that is loaded later. It starts no backend, and with none it expects our kernels. */
export async function expectedDtype(): Promise<WeightType> {
  if (!tf.getBackend()) return DEFAULT_DTYPE;
  await tf.ready();
  return defaultDtype();
}
