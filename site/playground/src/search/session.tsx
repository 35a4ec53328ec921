import { proxy } from 'comlink';
import { useEffect, useState } from 'preact/hooks';
import type { Connection } from '../connect.js';
import { clock } from '../times.js';
import { useAsync } from '../use-async.js';
import { Results } from './results.js';
import type { Files, Progress, Searcher } from './worker.js';

interface SessionProps {
  readonly searcher: Connection<Searcher>;
  readonly files: Files;
  /** The one to play, if there is one. */
  readonly video?: File;
}

function ProgressBar({ progress }: { progress?: Progress }) {
  if (progress && 'reads' in progress) {
    return (
      <label>
        Reading {progress.reads}: {progress.done} of {progress.total}
        <progress value={progress.done} max={progress.total} />
      </label>
    );
  }
  return (
    <label>
      {progress ? `Downloading the encoders: ${(progress.downloaded / 1e6).toFixed(0)} MB` : 'Opening'}
      <progress />
    </label>
  );
}

/** Indexes one choice of files, and then takes queries. */
export function Session({ searcher, files, video }: SessionProps) {
  const [progress, setProgress] = useState<Progress>();
  const [asked, setAsked] = useState<{ query: string }>();
  const { value: summary, error } = useAsync(() => searcher.call((api) => api.index(files, proxy(setProgress))), []);
  useEffect(() => () => void searcher.call((api) => api.stop()), []);
  const answer = useAsync(
    async () => asked && { ...asked, ...(await searcher.call((api) => api.search(asked.query))) },
    [asked],
  );

  return (
    <section class="card">
      <h2>Search it</h2>
      <p role="status" class={error && 'error'}>
        {error ?? (summary ? `Ready: ${clock(summary.duration)} long.` : 'Indexing…')}
      </p>
      {!summary && !error && <ProgressBar progress={progress} />}
      {summary && (
        <>
          <form
            onSubmit={(event) => {
              event.preventDefault();
              setAsked({ query: String(new FormData(event.currentTarget).get('query')) });
            }}
          >
            <label for="query">Describe a moment</label>
            <div class="row">
              <input id="query" name="query" type="text" dir="auto" enterkeyhint="search" autocomplete="off" required />
              <button type="submit" class="primary">
                Find
              </button>
            </div>
          </form>
          <Results {...summary} video={video} answer={answer} />
        </>
      )}
    </section>
  );
}
