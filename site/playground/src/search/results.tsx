import type { Span } from '@vtg/metrics';
import type { Search } from '@vtg/pipeline';
import { useEffect, useMemo, useRef } from 'preact/hooks';
import { Curve } from '../curve.js';
import { Bar, Lane, Timeline } from '../timeline.js';
import { clock } from '../times.js';
import type { Outcome } from '../use-async.js';
import type { Summary } from './worker.js';

type Answer = Search & { readonly query: string };

interface ResultsProps extends Summary {
  readonly video?: File;
  readonly answer: Outcome<Answer | undefined>;
}

function Verdict({ query, moments, closest, notes }: Answer) {
  const count = moments.length;
  return (
    <>
      {count === 0 ? 'Nothing matches' : count === 1 ? 'One moment matches' : `${count} moments match`} “
      <bdi>{query}</bdi>”.{notes.map((note) => ` ${note}`)}
      {closest && ' This comes closest:'}
    </>
  );
}

export function Results({ duration, cues, video, answer: { value: answer, error } }: ResultsProps) {
  const player = useRef<HTMLVideoElement>(null);
  const url = useMemo(() => video && URL.createObjectURL(video), [video]);
  useEffect(() => () => void (url && URL.revokeObjectURL(url)), [url]);

  const matches = answer?.moments ?? [];
  const moments = answer?.closest ? [answer.closest] : matches;
  const wordsIn = (span: Span): string =>
    cues.flatMap(({ start, end, text }) => (start < span.end && span.start < end ? [text] : [])).join(' ');

  function play({ start }: Span): void {
    if (!player.current) return;
    player.current.currentTime = start;
    player.current.scrollIntoView({ block: 'nearest' });
    // The player itself shows that it cannot play a file.
    player.current.play().catch(() => undefined);
  }

  return (
    <>
      <p role="status" class={error ? 'error' : 'verdict'}>
        {error ?? (answer && <Verdict {...answer} />)}
      </p>
      {answer?.saliency && (
        <Timeline duration={duration} label="A timeline of the moments that are listed below.">
          <Lane name="Score" note="how well each part fits" rows={2}>
            <Curve values={answer.saliency.scores} slots={duration / answer.saliency.step} top={1} />
          </Lane>
          <Lane name="Moments" note="best first">
            {moments.map((moment, at) => (
              <Bar key={moment.start} span={moment} kind={matches.length > 0 ? 'measured' : 'unit'}>
                {at + 1}
              </Bar>
            ))}
          </Lane>
        </Timeline>
      )}
      <ol class="moments">
        {moments.map((moment) => (
          <li key={moment.start}>
            <div class="row">
              <span>
                <b>
                  {clock(moment.start)}–{clock(moment.end)}
                </b>{' '}
                <span class="note">score {moment.score.toFixed(2)}</span>
              </span>
              {video && (
                <button type="button" aria-label={`Play from ${clock(moment.start)}`} onClick={() => play(moment)}>
                  Play
                </button>
              )}
            </div>
            <p class="words" dir="auto">
              {wordsIn(moment)}
            </p>
          </li>
        ))}
      </ol>
      {/* biome-ignore lint/a11y/useMediaCaption: it is the visitor's own video. */}
      {url && <video ref={player} src={url} controls playsInline aria-label="Your video" />}
    </>
  );
}
