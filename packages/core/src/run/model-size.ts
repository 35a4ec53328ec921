import { VtgError } from '@vtg/metrics';
import type { ModelDefinition, ModelInputs } from '../contracts.js';
import { countParameters } from '../nn/parameter.js';

/** Each takes 16 bytes in training, with its gradient and AdamW's two moments, and all tensors share a heap of 4 GB. */
const MOST_PARAMETERS = 250_000_000;

/** A narrow model of millions of layers would take minutes to reach the other limit. */
const MOST_TENSORS = 10_000;

/** Refuses a model that cannot fit in memory, before any of it is made. */
export function expectModelFits(definition: ModelDefinition, options: ModelInputs): void {
  const most = { values: MOST_PARAMETERS, tensors: MOST_TENSORS };
  const { values, tensors } = countParameters(() => definition.create(options), most);
  if (values <= most.values && tensors <= most.tensors) return;
  const limit =
    values > most.values
      ? `${most.values / 1e6} million parameters`
      : `${most.tensors.toLocaleString('en')} weight tensors`;
  throw new VtgError(
    'TOO_LARGE',
    `With these options, ${definition.kind} has more than ${limit}, which is the limit. Lower its width or its depth.`,
  );
}
