/**
 * Why a call failed. The codes are stable, so a program can act on them, while messages may be reworded.
 *
 * - `INVALID_ARGUMENT`: an option, a query or another argument cannot be used.
 * - `NOT_FOUND`: a file or a folder is not there.
 * - `BAD_INPUT`: a file or other data cannot be read, or has nothing to use.
 * - `DAMAGED`: a file that vtg wrote or downloaded has changed since, or is cut off.
 * - `UNSUPPORTED`: the input is sound, but of a kind, a language or a version that vtg does not handle.
 * - `MISMATCH`: two things do not belong together, such as a model and another encoder's features.
 * - `TOO_LARGE`: the input is past a stated limit, or does not fit in memory.
 * - `BUSY`: another process is writing to the same folder.
 * - `WRITE_FAILED`: the output cannot be written.
 * - `MODEL_UNAVAILABLE`: a pretrained model cannot be downloaded or opened.
 * - `SETUP`: the machine lacks a program, a package or a backend.
 */
export type ErrorCode =
  | 'INVALID_ARGUMENT'
  | 'NOT_FOUND'
  | 'BAD_INPUT'
  | 'DAMAGED'
  | 'UNSUPPORTED'
  | 'MISMATCH'
  | 'TOO_LARGE'
  | 'BUSY'
  | 'WRITE_FAILED'
  | 'MODEL_UNAVAILABLE'
  | 'SETUP';

/** An error whose message names the cause for a person, and whose `code` names it for a program. */
export class VtgError extends Error {
  override readonly name = 'VtgError';

  constructor(
    readonly code: ErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** Whether `error` is a {@link VtgError}, and has one of `codes` if any are given. Use this, not `instanceof`. */
export function isVtgError(error: unknown, ...codes: ErrorCode[]): error is VtgError {
  const { name, code } = Object(error) as VtgError;
  return name === 'VtgError' && (codes.length === 0 || codes.includes(code));
}
