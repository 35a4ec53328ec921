import { VtgError } from '@vtg/metrics';
import type { ModelDefinition, ModelInputs } from '../contracts.js';
import { countParameters } from '../nn/parameter.js';

/** Each takes 16 bytes in training, with its gradient and AdamW's two moments, and all tensors share a heap of 4 GB. */
const MOST_PARAMETERS = 250_000_000;

/** Refuses a model that cannot fit in memory, before any of it is made. */
export function expectModelFits(definition: ModelDefinition, options: ModelInputs): void {
  if (countParameters(() => definition.create(options), MOST_PARAMETERS) <= MOST_PARAMETERS) return;
  throw new VtgError(
    'TOO_LARGE',
    `With these options, ${definition.kind} has more than ${MOST_PARAMETERS / 1e6} million parameters, which is the limit. Lower its width or its depth.`,
  );
}
