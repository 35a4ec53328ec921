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

/** The note for a failure of speech that the rest of a file can be searched in spite of. */
export function noteFor(cause: unknown, mayLackModel: boolean): string | undefined {
  if (isVtgError(cause, 'MODEL_UNAVAILABLE'))
    return mayLackModel ? 'Speech was not searched, as a model for it could not be had.' : undefined;
  // A browser with no decoder of sound gives SETUP. If the fault is the machine's, the frames meet it too.
  return isVtgError(cause, 'BAD_INPUT', 'UNSUPPORTED', 'SETUP')
    ? 'Speech was not searched, as its sound or its language could not be read.'
    : undefined;
}
