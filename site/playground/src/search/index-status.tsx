import { SIGLIP_SIZE, WHISPER_SIZE } from './downloads.js';
import { Failure } from './messages.js';
import { ProgressBar } from './progress-bar.js';
import type { Indexing } from './use-index.js';
import type { Progress } from './worker/main.js';

function summary({ has, scope }: Indexing): string {
  if (scope === 'all')
    return has?.words ? 'Ready to search the pictures and the words.' : 'Ready to search the pictures.';
  if (scope === 'words') return 'Ready to search the words.';
  if (has?.sound) return 'Choose what to search, or add subtitles to search its words.';
  if (has?.frames)
    return has.words ? 'Choose what to search.' : 'Search its pictures, or add subtitles to search its words.';
  return has?.words ? 'Stopped.' : 'There is nothing to search. Choose other files, or add subtitles.';
}

/** How indexing stands, and what else can be indexed. */
export function IndexStatus({ indexing, progress }: { indexing: Indexing; progress?: Progress }) {
  const { has, hasModel, scope, isPending, error, start, retry, transcribe, cancel } = indexing;
  if (isPending && !has) return <ProgressBar label="Opening…" />;
  if (isPending) return <ProgressBar label="Preparing the model…" progress={progress} onCancel={cancel} />;

  const offerWords = has?.words && scope !== 'words' && (
    <button type="button" onClick={() => start('words')}>
      Search the words alone
    </button>
  );
  const offerFrames = has?.frames && scope !== 'all' && (
    <button type="button" class={has.words ? undefined : 'primary'} onClick={() => start('all')}>
      Search the pictures{has.words && ' too'}
      {!hasModel && ` (downloads ${SIGLIP_SIZE})`}
    </button>
  );
  if (error) {
    return (
      <Failure message={error}>
        {has && (
          <button type="button" onClick={retry}>
            Retry
          </button>
        )}
        {has?.sound ? offerFrames : offerWords}
      </Failure>
    );
  }
  return (
    <div class="notice">
      <p role="status">{summary(indexing)}</p>
      {scope === 'nothing' && offerWords}
      {offerFrames}
      {has?.sound && (
        <button type="button" class={has.frames ? undefined : 'primary'} onClick={transcribe}>
          Search the speech{scope === 'all' && ' too'} (needs {WHISPER_SIZE}, once)
        </button>
      )}
    </div>
  );
}
