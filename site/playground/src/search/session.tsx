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

function caption(progress?: Progress): string {
  if (!progress) return 'Opening';
  const { done, total } = progress;
  if ('reads' in progress) return `Reading ${progress.reads}: ${done} of ${total}`;
  return `Downloading ${progress.model}: ${Math.round(done / 1e6)} of ${Math.round(total / 1e6)} MB`;
}

function ProgressBar({ progress }: { progress?: Progress }) {
  return (
    <label>
      {caption(progress)}
      <progress {...(progress && { value: progress.done, max: progress.total })} />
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
      {/* A query in another language may start a download too. */}
      {!error && (!summary || (progress && progress.done < progress.total)) && <ProgressBar progress={progress} />}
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
