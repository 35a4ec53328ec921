import { useState } from 'preact/hooks';
import { connect } from '../connect.js';
import { Session } from './session.js';
import type { Files, Searcher } from './worker.js';

const start = () => connect<Searcher>(new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' }));

interface PickerProps {
  readonly label: string;
  readonly accept: string;
  readonly file?: File;
  onPick(file?: File): void;
}

function Picker({ label, accept, file, onPick }: PickerProps) {
  return (
    <div class="picker">
      <label>
        <b>{label}</b>
        <span class="note">{file ? <bdi>{file.name}</bdi> : 'Choose a file, or drop it here'}</span>
        <input
          type="file"
          accept={accept}
          onChange={({ currentTarget }) => {
            onPick(currentTarget.files?.[0]);
            // So that the same file can be chosen again.
            currentTarget.value = '';
          }}
        />
      </label>
      {file && (
        <button type="button" aria-label={`Remove the ${label.toLowerCase()}`} onClick={() => onPick()}>
          Remove
        </button>
      )}
    </div>
  );
}

export function SearchPanel() {
  const [searcher] = useState(start);
  const [chosen, setChosen] = useState<{ video?: File; subtitles?: File; turn: number }>({ turn: 0 });
  const { video, subtitles, turn } = chosen;
  const choose = (change: Partial<typeof chosen>): void => setChosen({ ...chosen, ...change, turn: turn + 1 });
  const files: Files | undefined = video ? { source: video, subtitles } : subtitles && { source: subtitles };

  return (
    <>
      <section class="card">
        <h2>Choose a video, subtitles, or both</h2>
        <p>
          <strong>Your files and queries never leave this browser.</strong> Only the encoders are downloaded, once, from
          the Hugging Face hub: 813 MB for a video (SigLIP), and 91 MB for subtitles (MiniLM), or 480 MB if they are not
          in English.
        </p>
        <div class="pickers">
          <Picker label="Video" accept="video/*,.mkv,.ts" file={video} onPick={(video) => choose({ video })} />
          <Picker
            label="Subtitles"
            accept=".srt,.vtt,.ass,.ssa,.json"
            file={subtitles}
            onPick={(subtitles) => choose({ subtitles })}
          />
        </div>
      </section>
      {files && <Session key={turn} searcher={searcher} files={files} video={video} />}
    </>
  );
}
