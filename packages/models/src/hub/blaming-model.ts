import { isVtgError, VtgError } from '@vtg/metrics';
import type { ModelFiles } from './model-files.js';
import { isModelName, parseName } from './name.js';

/** Whatever goes wrong in `work` is the fault of the model or of an option, and not that of the input that needed it. */
export function blamingModel<T>({ location }: ModelFiles, work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
  return work().catch((cause: Error) => {
    signal?.throwIfAborted();
    const isNamed = cause.message.startsWith(isModelName(location) ? parseName(location).repo : location);
    throw new VtgError(
      isVtgError(cause, 'SETUP', 'INVALID_ARGUMENT') ? cause.code : 'MODEL_UNAVAILABLE',
      isNamed ? cause.message : `${location}: ${cause.message}`,
      { cause },
    );
  });
}
