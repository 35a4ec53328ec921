/**
 * A long job that has a signal lets the event loop turn this often, or nothing could abort it. A turn costs about 1 ms.
 */
export const ABORT_CHECK_MS = 200;

/** Whether an error is the signal's reason, or was caused by it. */
export function isAbort(error: unknown, signal: AbortSignal | undefined): signal is AbortSignal {
  if (!signal?.aborted) return false;
  return error === signal.reason || (error instanceof Error && isAbort(error.cause, signal));
}
