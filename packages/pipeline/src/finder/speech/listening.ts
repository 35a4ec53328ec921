import { isVtgError } from '@vtg/metrics';
import { DEFAULT_SPEECH } from '../../encoders/defaults.js';
import type { FinderOptions } from '../contracts.js';
import type { Encoders } from '../encoders.js';
import type { OpenTranscriber } from './transcribe.js';

/** How a finder hears speech. */
export interface Listening {
  readonly open: OpenTranscriber;
  /** Whether the user named the transcriber, and so relies on it. */
  readonly isChosen: boolean;
}

export function listeningOf({ speech }: FinderOptions, encoders: Encoders): Listening | undefined {
  if (speech === false) return undefined;
  const open: OpenTranscriber = async () =>
    typeof speech === 'object' ? speech : encoders.getTranscriber(speech ?? DEFAULT_SPEECH);
  return { open, isChosen: speech !== undefined };
}

/**
 * The note for a failure of speech that the rest of a file can be searched in spite of.
 *
 * @param forgivesMachine - Whether that includes a model or a decoder that this machine lacks.
 */
export function noteFor(cause: unknown, forgivesMachine: boolean): string | undefined {
  if (isVtgError(cause, 'MODEL_UNAVAILABLE', 'SETUP'))
    return forgivesMachine ? 'Speech was not searched, as a model or a decoder for it could not be had.' : undefined;
  return isVtgError(cause, 'BAD_INPUT', 'UNSUPPORTED')
    ? 'Speech was not searched, as its sound or its language could not be read.'
    : undefined;
}
