import type { Speech } from '@vtg/pipeline';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { current, useAsync } from '../use-async.js';
import { hasSiglip } from './downloads.js';
import type { Searching } from './use-searcher.js';
import type { Contents, Files } from './worker/examine.js';

/** What is indexed: the pictures with any words, the words alone, or nothing yet. */
export type Scope = 'all' | 'words' | 'nothing';

export interface Indexing {
  /** What the files have that can be searched. It is left out while they are examined. */
  readonly has?: { readonly frames: boolean; readonly words: boolean; readonly sound: boolean };
  /** Whether the pictures need no download. */
  readonly hasModel: boolean;
  readonly scope: Scope;
  readonly isPending: boolean;
  readonly isReady: boolean;
  readonly error?: string;
  readonly warnings: readonly string[];
  /** Indexes again. */
  start(scope: Scope): void;
  /** Repeats what has failed. */
  retry(): void;
  /** Turns the sound into words, and then indexes those too. */
  transcribe(): void;
  /** Stops indexing and its download. If pictures were being indexed, the words take their place. */
  cancel(): void;
}

function withSpeech(contents: Contents, { cues, language, duration, notes }: Speech): Contents {
  const warnings = [...contents.warnings, ...notes];
  return { ...contents, hasSound: false, cues, language, duration, warnings };
}

/** Examines files, and indexes as much of them as needs no large download. */
export function useIndex({ call, progress, restart }: Searching, files: Files): Indexing {
  const [chosen, setChosen] = useState<{ scope: Scope }>();
  const examined = useAsync(() => Promise.all([call((api) => api.examine(files)), hasSiglip()]), []);
  const [found, hasModel = false] = examined.value ?? [];
  const [listening, setListening] = useState<object>();
  const heard = current(useAsync(async () => listening && call((api) => api.transcribe(files)), [listening]));
  const contents = useMemo(() => (found && heard.value ? withSpeech(found, heard.value) : found), [found, heard.value]);
  const isListening = listening !== undefined && heard.value === undefined;
  const has = contents && {
    frames: contents.hasFrames,
    words: Boolean(contents.cues?.length),
    sound: Boolean(contents.hasSound),
  };
  const usual = has?.frames && hasModel ? 'all' : has?.words ? 'words' : 'nothing';
  const scope = isListening ? 'nothing' : (chosen?.scope ?? usual);

  const indexed = current(
    useAsync(async () => {
      if (isListening) return undefined;
      if (contents && scope !== 'nothing') return call((api) => api.index({ ...files, ...contents }, scope === 'all'));
      return void (await call((api) => api.stop()));
    }, [contents, chosen, isListening]),
  );
  const newestCall = useRef(call);
  newestCall.current = call;
  useEffect(() => () => void newestCall.current((api) => api.stop()).catch(() => undefined), []);

  function start(next: Scope): void {
    if (isListening) setListening(undefined);
    setChosen({ scope: next });
  }

  function transcribe(): void {
    if (chosen?.scope === 'nothing') setChosen(undefined);
    setListening({});
  }

  function cancel(): void {
    // A download ends only with its worker. Reading stops by itself, and keeps what it has read.
    if (!(progress && 'reads' in progress)) restart();
    if (isListening) setListening(undefined);
    else setChosen({ scope: scope === 'all' && has?.words ? 'words' : 'nothing' });
  }

  return {
    has,
    hasModel,
    scope,
    isPending: examined.isPending || (isListening ? heard.isPending : indexed.isPending && scope !== 'nothing'),
    isReady: indexed.value !== undefined,
    error: examined.error ?? heard.error ?? indexed.error,
    warnings: [...(contents?.warnings ?? []), ...(indexed.value ?? [])],
    start,
    retry: isListening ? transcribe : () => start(scope),
    transcribe,
    cancel,
  };
}
