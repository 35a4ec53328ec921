import type { EncoderSettings } from '@vtg/core';

/** How a file names the encoder that it was made with. */
export interface StoredEncoder {
  readonly id?: string;
  /** Its name on the hub with its revision, or where it is now. */
  readonly model?: string;
  readonly settings?: EncoderSettings;
}

/** An ID with one digest, which files of version 1 hold. */
const FIRST_FORM = /@[\da-f]{12}$/;

/** How all encoders ran when those files were written. */
const FIRST_SETTINGS: EncoderSettings = { runtime: 'onnx', queryPrefix: '', passagePrefix: '', lowerCase: false };

/**
 * What to open to get a stored encoder back.
 *
 * @param given - The user's choice. A name with no revision means the stored revision of that model.
 */
export function reopening<Given>(
  stored: StoredEncoder,
  given: Given | undefined,
  settings?: EncoderSettings,
): { model: Given | string | undefined; settings: EncoderSettings } {
  const isStored = given === undefined || (typeof given === 'string' && stored.model?.startsWith(`${given}@`));
  return {
    model: isStored ? stored.model : given,
    settings: { ...(FIRST_FORM.test(stored.id ?? '') && FIRST_SETTINGS), ...stored.settings, ...settings },
  };
}
