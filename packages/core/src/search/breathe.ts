const SLICE_MS = 20;

/** For a long loop: awaiting the result lets the event loop turn, once the loop has held it for a while. */
export function breather(signal?: AbortSignal, sliceMs = SLICE_MS): () => Promise<void> {
  let since = performance.now();
  return async () => {
    if (performance.now() - since > sliceMs) {
      await new Promise((resolve) => setTimeout(resolve));
      since = performance.now();
    }
    signal?.throwIfAborted();
  };
}
