import { useState } from 'preact/hooks';
import videoUrl from '../../../../packages/pipeline/sample/sample.mp4?url';
import SUGGESTIONS from '../../sample/suggestions.json';
import { current, useAsync } from '../use-async.js';
import { hasSiglip, SIGLIP_SIZE } from './downloads.js';
import { Warnings } from './messages.js';
import { ProgressBar } from './progress-bar.js';
import { type Asked, QueryFailure, QueryForm } from './query-form.js';
import { Results } from './results.js';
import { useSearcher } from './use-searcher.js';

const VIDEO = { name: 'the sample video', url: videoUrl };

function Credits() {
  return (
    <p class="note">
      The suggestions were picked because they work well, so they are no measure of accuracy. The sample joins excerpts
      of three <a href="https://github.com/intel-iot-devkit/sample-videos">clips by Intel</a> (
      <a href="https://creativecommons.org/licenses/by/4.0/">CC BY 4.0</a>) and of{' '}
      <a href="https://www.bigbuckbunny.org">Big Buck Bunny</a>, © 2008 Blender Foundation (
      <a href="https://creativecommons.org/licenses/by/3.0/">CC BY 3.0</a>). SigLIP encoded its frames and the
      suggestions beforehand. The search itself runs here.
    </p>
  );
}

/** Searches the sample video. A suggested query needs no model, and any other waits for leave to download one. */
export function SamplePanel() {
  const { call, progress, restart } = useSearcher();
  const [text, setText] = useState(SUGGESTIONS[0]);
  const [asked, setAsked] = useState<Asked>({ query: text });
  const [mayDownload, setMayDownload] = useState(false);
  const [isCancelled, setCancelled] = useState(false);
  // A phone gives the first word a capital, which SigLIP ignores.
  const suggestion = asked.query.toLowerCase();
  const isSuggested = SUGGESTIONS.includes(suggestion);

  const outcome = useAsync(async () => {
    if (isSuggested) return call((api) => api.searchStored(suggestion));
    if (isCancelled || !(mayDownload || (await hasSiglip()))) return undefined;
    return call((api) => api.searchSample(asked.query, asked.language));
  }, [asked, isCancelled]);
  const { value: answer, error, isPending } = current(outcome);

  function ask(next: Asked): void {
    setText(next.query);
    setAsked(next);
    setCancelled(false);
  }

  function download(): void {
    setMayDownload(true);
    ask({ ...asked });
  }

  function cancel(): void {
    restart();
    setMayDownload(false);
    setCancelled(true);
  }

  return (
    <section class="card" aria-label="Search the sample video">
      <QueryForm id="sample-query" text={text} onText={setText} onAsk={ask} />
      <fieldset class="suggestions" aria-label="Suggestions">
        {SUGGESTIONS.map((query) => (
          <button key={query} type="button" aria-pressed={query === suggestion} onClick={() => ask({ query })}>
            {query}
          </button>
        ))}
      </fieldset>
      {isPending && !isSuggested && <ProgressBar label="Searching…" progress={progress} onCancel={cancel} />}
      {error && <QueryFailure message={error} asked={asked} onAsk={ask} />}
      {!isPending && !error && !answer && (
        <div class="notice">
          <p role="alert">
            A query of your own needs SigLIP, which is downloaded once from the Hugging Face hub. The suggestions need
            no download.
          </p>
          <button type="button" class="primary" onClick={download}>
            Download {SIGLIP_SIZE} and search
          </button>
        </div>
      )}
      <Warnings messages={answer?.notes ?? []} />
      <Results video={VIDEO} answer={isSuggested ? outcome.value : answer} isPending={isPending && isSuggested} />
      <Credits />
    </section>
  );
}
