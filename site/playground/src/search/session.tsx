import type { ComponentChildren } from 'preact';
import { useEffect, useMemo } from 'preact/hooks';
import { current, useAsync } from '../use-async.js';
import { IndexStatus } from './index-status.js';
import { Warnings } from './messages.js';
import { ProgressBar } from './progress-bar.js';
import { type Asked, QueryFailure } from './query-form.js';
import { Results } from './results.js';
import { useIndex } from './use-index.js';
import type { Searching } from './use-searcher.js';
import type { Files } from './worker/examine.js';

interface SessionProps {
  readonly searcher: Searching;
  readonly files: Files;
  readonly asked?: Asked;
  onAsk(asked: Asked): void;
  /** The query's form. */
  readonly children: ComponentChildren;
}

/** Indexes one choice of files, and answers the query as soon as it can. */
export function Session({ searcher, files, asked, onAsk, children }: SessionProps) {
  const { call, progress } = searcher;
  const video = useMemo(() => files.video && { name: files.video.name, url: URL.createObjectURL(files.video) }, []);
  useEffect(() => () => void (video && URL.revokeObjectURL(video.url)), []);

  const indexing = useIndex(searcher, files);
  const { has, scope, isReady, warnings } = indexing;
  const sent = isReady ? asked : undefined;
  const {
    value: answer,
    error,
    isPending,
  } = current(useAsync(async () => sent && call((api) => api.search(sent.query, sent.language)), [sent]));
  const isSearchable = has?.frames || has?.words;
  const unsearched = answer && has?.frames && scope === 'words' ? ['The pictures were not searched.'] : [];

  return (
    <section class="card">
      <h2>Search it</h2>
      <IndexStatus indexing={indexing} progress={progress} />
      {isSearchable && children}
      {isSearchable && asked && !isReady && !indexing.error && (
        <p class="note">Your query is answered as soon as the file has been read.</p>
      )}
      {/* A query in another language may start a download. */}
      {sent && isPending && <ProgressBar label="Searching…" progress={progress} />}
      {sent && error && <QueryFailure message={error} asked={sent} onAsk={onAsk} />}
      <Warnings messages={[...warnings, ...unsearched, ...(answer?.notes ?? [])]} />
      {isSearchable && <Results video={video} answer={answer} />}
    </section>
  );
}
