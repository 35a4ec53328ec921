import { useEffect, useRef, useState } from 'preact/hooks';
import { current, useAsync } from '../use-async.js';
import { hasSiglip } from './siglip.js';
import type { Searching } from './use-searcher.js';
import type { Files } from './worker/examine.js';

/** What is indexed: the pictures with any words, the words alone, or nothing yet. */
export type Scope = 'all' | 'words' | 'nothing';

export interface Indexing {
  /** What the files have that can be searched. It is left out while they are examined. */
  readonly has?: { readonly frames: boolean; readonly words: boolean };
  /** Whether the pictures need no download. */
  readonly hasModel: boolean;
  readonly scope: Scope;
  readonly isPending: boolean;
  readonly isReady: boolean;
  readonly error?: string;
  readonly warnings: readonly string[];
  /** Indexes again. */
  start(scope: Scope): void;
  /** Stops indexing and its download. If pictures were being indexed, the words take their place. */
  cancel(): void;
}

/** Examines files, and indexes as much of them as needs no large download. */
export function useIndex({ call, progress, restart }: Searching, files: Files): Indexing {
  const [chosen, setChosen] = useState<{ scope: Scope }>();
  const examined = useAsync(() => Promise.all([call((api) => api.examine(files)), hasSiglip()]), []);
  const [contents, hasModel = false] = examined.value ?? [];
  const has = contents && { frames: contents.hasFrames, words: Boolean(contents.cues?.length) };
  const scope = chosen?.scope ?? (has?.frames && hasModel ? 'all' : has?.words ? 'words' : 'nothing');

  const indexed = current(
    useAsync(async () => {
      if (contents && scope !== 'nothing') return call((api) => api.index({ ...files, ...contents }, scope === 'all'));
      return void (await call((api) => api.stop()));
    }, [contents, chosen]),
  );
  const newestCall = useRef(call);
  newestCall.current = call;
  useEffect(() => () => void newestCall.current((api) => api.stop()).catch(() => undefined), []);

  function cancel(): void {
    // A download ends only with its worker. Reading stops by itself, and keeps what it has read.
    if (!(progress && 'reads' in progress)) restart();
    setChosen({ scope: scope === 'all' && has?.words ? 'words' : 'nothing' });
  }

  return {
    has,
    hasModel,
    scope,
    isPending: examined.isPending || (indexed.isPending && scope !== 'nothing'),
    isReady: indexed.value !== undefined,
    error: examined.error ?? indexed.error,
    warnings: [...(contents?.warnings ?? []), ...(indexed.value ?? [])],
    start: (next) => setChosen({ scope: next }),
    cancel,
  };
}
