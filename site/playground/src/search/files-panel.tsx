import { useState } from 'preact/hooks';
import { SIGLIP_SIZE, WHISPER_SIZE } from './downloads.js';
import { Picker } from './picker.js';
import { type Asked, QueryForm } from './query-form.js';
import { Session } from './session.js';
import { useSearcher } from './use-searcher.js';
import type { Files } from './worker/examine.js';

/** Searches a visitor's own files. The query outlasts them, and is asked again of the next. */
export function FilesPanel() {
  const searcher = useSearcher();
  const [files, setFiles] = useState<Files>({ id: 0 });
  const [text, setText] = useState('');
  const [asked, setAsked] = useState<Asked>();
  const { video, subtitles } = files;
  const choose = (change: Partial<Files>): void => setFiles((before) => ({ ...before, ...change, id: before.id + 1 }));

  return (
    <>
      <section class="card">
        <h2>Choose a video, subtitles, or both</h2>
        <p>
          <strong>Your files and queries never leave this browser.</strong> Only the models are downloaded, once, from
          the Hugging Face hub. Words need 91 MB, or 480 MB if they are not in English. Pictures need {SIGLIP_SIZE} and
          speech {WHISPER_SIZE}, and for those you are asked first.
        </p>
        <div class="pickers">
          <Picker label="Video" accept="video/*,audio/*,.mkv,.ts" file={video} onPick={(video) => choose({ video })} />
          <Picker
            label="Subtitles"
            accept=".srt,.vtt,.ass,.ssa,.json"
            file={subtitles}
            onPick={(subtitles) => choose({ subtitles })}
          />
        </div>
      </section>
      {(video || subtitles) && (
        <Session key={files.id} searcher={searcher} files={files} asked={asked} onAsk={setAsked}>
          <QueryForm id="query" text={text} onText={setText} onAsk={setAsked} />
        </Session>
      )}
    </>
  );
}
