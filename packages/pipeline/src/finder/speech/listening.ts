import { isVtgError, VtgError } from '@vtg/metrics';
import { DEFAULT_SPEECH } from '../../encoders/defaults.js';
import type { Media } from '../../video/contracts.js';
import type { FinderOptions, Input, Speech } from '../contracts.js';
import { advising, type Encoders } from '../encoders.js';
import type { SourceOptions } from '../source.js';
import { type OpenTranscriber, transcribe } from './transcribe.js';

const NO_MODEL = 'Speech was not searched, as the speech model could not be had.';
const NO_DECODING = 'Speech was not searched, as the sound could not be decoded.';
const OFFER_FRAMES = 'It is needed for speech, and --no-speech (the option speech: false) searches without that.';

/** How a finder hears speech. */
export interface Listening {
  readonly open: OpenTranscriber;
  /** Whether the user named the transcriber. If not, a video is still searched when it cannot be had. */
  readonly isChosen: boolean;
}

export function listeningOf({ speech }: FinderOptions, encoders: Encoders): Listening | undefined {
  if (speech === false) return undefined;
  const open: OpenTranscriber = async () =>
    typeof speech === 'object' ? speech : encoders.getTranscriber(speech ?? DEFAULT_SPEECH);
  return { open, isChosen: speech !== undefined };
}

/** The note for a failure that a video's frames can be searched in spite of. */
function noteFor(cause: unknown, mayLackModel: boolean): string | undefined {
  if (isVtgError(cause, 'MODEL_UNAVAILABLE')) return mayLackModel ? NO_MODEL : undefined;
  return cause instanceof SoundFault ? NO_DECODING : undefined;
}

/** Marks the faults of decoding, which a model's may share a code with. */
class SoundFault extends VtgError {}

function markingFaults(media: Media): Media {
  async function* sound(...given: Parameters<Media['sound']>): AsyncGenerator<Float32Array> {
    try {
      yield* media.sound(...given);
    } catch (cause) {
      throw isVtgError(cause) ? new SoundFault(cause.code, cause.message, { cause }) : cause;
    }
  }
  return { ...media, sound };
}

/**
 * A file's speech, for its index.
 *
 * @param need - Beside frames or subtitles, a failure is a warning and a note. A part is tried again later, so it needs its model.
 */
export async function hear(
  media: Media,
  journalOf: Input['transcript'],
  { open, isChosen }: Listening,
  need: 'alone' | 'beside others' | 'for a part',
  options: SourceOptions,
): Promise<Speech> {
  if (need === 'alone') {
    const speech = await transcribe(media, journalOf, open, options);
    if (speech.cues.length > 0) return speech;
    const lacks = media.hasFrames ? 'its frames are left out' : 'it has no video stream';
    throw new VtgError('BAD_INPUT', `there is nothing to search: ${lacks}, and no speech was heard in it.`);
  }
  return transcribe(markingFaults(media), journalOf, open, options).catch((cause: Error) => {
    options.signal?.throwIfAborted();
    const note = noteFor(cause, need === 'beside others' && !isChosen);
    if (note === undefined) return advising(OFFER_FRAMES)(cause);
    options.onWarning(`its speech is not searched: ${cause.message}`);
    return { duration: media.duration, cues: [], notes: [note] };
  });
}
