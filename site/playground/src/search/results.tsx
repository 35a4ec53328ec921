import type { Moment } from '@vtg/metrics';
import { seekPlayer } from '@vtg/pipeline/player';
import { useEffect, useRef, useState } from 'preact/hooks';
import { clock, clockSpan } from '../times.js';
import { MomentTimeline } from './moment-timeline.js';
import { Passage } from './passage.js';
import { NoPlayer, type Playable, Player } from './player.js';
import type { Answer } from './worker/main.js';

function Verdict({ query, moments, closest }: Answer) {
  const count = moments.length;
  return (
    <>
      {count === 0 ? 'Nothing matches' : count === 1 ? 'One moment matches' : `${count} moments match`} “
      <bdi>{query}</bdi>”.{closest && ' The closest moment is shown, but it scores too low.'}
    </>
  );
}

interface MomentItemProps {
  readonly moment: Moment;
  /** Left out for the closest moment, which is no match. */
  readonly rank?: number;
  readonly words?: string;
  onPlay?(): void;
}

function MomentItem({ moment, rank, words, onPlay }: MomentItemProps) {
  function onClick({ target }: MouseEvent): void {
    // A click that selects words is not meant to play.
    if (!(target as Element).closest('button') && getSelection()?.isCollapsed) onPlay?.();
  }
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: the keyboard has the button.
    <li class={onPlay && 'playable'} tabIndex={-1} onClick={onClick}>
      <div class="row">
        <span class={`rank ${rank ? 'measured' : 'unit'}`}>{rank ?? 'Closest'}</span>
        <span class="times">
          <b>{clockSpan(moment)}</b> <span class="note">score {moment.score.toFixed(2)}</span>
        </span>
        {onPlay && (
          <button type="button" aria-label={`Play from ${clock(moment.start)}`} onClick={onPlay}>
            Play
          </button>
        )}
      </div>
      {words && <Passage text={words} />}
    </li>
  );
}

interface ResultsProps {
  readonly video?: Playable;
  readonly answer?: Answer;
  /** Whether to say that an answer is on its way. */
  readonly isPending?: boolean;
}

/** The player, and the moments of an answer. The player waits at the best one. */
export function Results({ video, answer, isPending }: ResultsProps) {
  const player = useRef<HTMLVideoElement>(null);
  const list = useRef<HTMLOListElement>(null);
  const [hasFailed, setFailed] = useState(false);
  const canPlay = video && !hasFailed;
  const moments = answer?.closest ? [answer.closest] : (answer?.moments ?? []);

  useEffect(() => {
    if (!player.current || moments.length === 0) return;
    player.current.pause();
    seekPlayer(player.current, moments[0].start);
  }, [answer]);

  function play(seconds: number): void {
    if (!player.current) return;
    seekPlayer(player.current, seconds);
    player.current.scrollIntoView({ block: 'nearest' });
    // A pause before the first frame rejects this. A file that cannot be played fires `error`.
    player.current.play().catch(() => undefined);
  }

  function choose(at: number): void {
    if (canPlay) play(moments[at].start);
    else (list.current?.children[at] as HTMLElement | undefined)?.focus();
  }

  return (
    <>
      <p role="status" class="verdict">
        {answer ? <Verdict {...answer} /> : isPending && 'Searching…'}
      </p>
      {video && hasFailed && <NoPlayer {...video} />}
      <div class="results">
        {canPlay && <Player video={video} element={player} onError={() => setFailed(true)} />}
        {answer && (
          <div class="found">
            <MomentTimeline answer={answer} moments={moments} onChoose={choose} onSeek={canPlay ? play : undefined} />
            <ol ref={list} class="moments" aria-label="Moments">
              {moments.map((moment, at) => (
                <MomentItem
                  key={`${answer.query} ${moment.start}`}
                  moment={moment}
                  rank={answer.closest ? undefined : at + 1}
                  words={moment.text}
                  onPlay={canPlay ? () => play(moment.start) : undefined}
                />
              ))}
            </ol>
          </div>
        )}
      </div>
    </>
  );
}
