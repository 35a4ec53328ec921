import { iou } from '@vtg/metrics';
import { useState } from 'preact/hooks';
import type { Connection } from '../connect.js';
import { inSeconds } from '../times.js';
import { useAsync } from '../use-async.js';
import { type Answer, AnswerTimeline } from './answer-timeline.js';
import { Glyph } from './glyph.js';
import { described, knownWords, type Scene, unknownWords, WORDS } from './scenes.js';
import type { Trainer } from './worker.js';

const queryFor = ({ colour, shape }: Scene): string => `the ${colour} ${shape}`;

/** Why a query is not answered. With a word left out, the answer would be to another query. */
function refusal(query: string): string {
  const unknown = unknownWords(query).map((word) => `“${word}”`);
  const lacks = unknown.length > 0 ? `The model does not know ${unknown.join(', ')}. ` : '';
  return `${lacks}Use these words: ${WORDS.join(', ')}.`;
}

function inWords({ found, truth, query }: Answer & { query: string }): string {
  if (!found) return refusal(query);
  const [best] = found.moments;
  const said = `It cites event ${best.citation.id + 1} of its pool, at ${inSeconds(best.citation)}, and measures ${inSeconds(best)}.`;
  const [nearest] = truth.toSorted((a, b) => iou(b, best) - iou(a, best));
  if (!nearest) return `The video shows no such thing, but F2G always answers, so this is a guess. ${said}`;
  const lead = truth.length > 1 ? `${truth.length} scenes fit the query, and the nearest` : 'The truth';
  return `${said} ${lead} is ${inSeconds(nearest)}: IoU ${iou(nearest, best).toFixed(2)}.`;
}

/** Queries to the trained model. */
export function Ask({ trainer }: { trainer: Connection<Trainer> }) {
  // Until something is typed, the query is about one of the video's scenes.
  const [{ number, typed }, setAsked] = useState<{ number: number; typed?: string }>({ number: 0 });
  const { value: answer, error } = useAsync(async () => {
    const video = await trainer.call((api) => api.video(number));
    const query = typed ?? queryFor(video.scenes[1]);
    const words = knownWords(query);
    if (words.length === 0 || unknownWords(query).length > 0) return { video, query, truth: [] };
    const found = await trainer.call((api) => api.find(number, query));
    return { video, query, found, truth: described(video.scenes, words) };
  }, [number, typed]);

  return (
    <>
      <label for="ask">Query</label>
      <div class="row">
        <input
          id="ask"
          type="text"
          autocomplete="off"
          autocapitalize="off"
          value={typed ?? answer?.query ?? ''}
          onInput={({ currentTarget }) => setAsked({ number, typed: currentTarget.value })}
        />
        <button type="button" onClick={() => setAsked({ number: number + 1 })}>
          Another video
        </button>
      </div>
      <div class="chips">
        {answer?.video.scenes.map((scene) => (
          <button
            key={queryFor(scene)}
            type="button"
            aria-pressed={answer.query === queryFor(scene)}
            onClick={() => setAsked({ number, typed: queryFor(scene) })}
          >
            <Glyph {...scene} /> {queryFor(scene)}
          </button>
        ))}
      </div>
      <p role="status" class={error ? 'error' : 'verdict'}>
        {error ?? (answer && inWords(answer))}
      </p>
      {answer && <AnswerTimeline {...answer} />}
    </>
  );
}
