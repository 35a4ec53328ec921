import type { Moment, Span } from '@vtg/metrics';
import { Curve } from '../curve.js';
import { Bar, Lane, stack, Timeline } from '../timeline.js';
import { clockSpan } from '../times.js';
import type { Answer } from './worker/main.js';

/** On the narrowest screen, a mark is at least this share of the timeline. */
const MARK_SHARE = 0.11;

/** The room that a moment's mark may take. */
function roomOf({ start, end }: Span, duration: number): Span {
  const length = Math.max(end - start, MARK_SHARE * duration);
  const from = Math.min(Math.max(0, (start + end - length) / 2), duration - length);
  return { start: from, end: from + length };
}

interface MomentTimelineProps {
  readonly answer: Answer;
  readonly moments: readonly Moment[];
  onChoose(at: number): void;
  onSeek?(seconds: number): void;
}

/** The score over time, and a mark for each moment that is wide enough to read and to press. */
export function MomentTimeline({ answer, moments, onChoose, onSeek }: MomentTimelineProps) {
  const { duration, saliency, closest } = answer;
  const rows = stack(moments.map((moment) => roomOf(moment, duration)));
  return (
    <Timeline duration={duration} label="Timeline" role="group">
      {saliency && (
        <Lane
          name="Score"
          note="how well each part fits"
          rows={2}
          onPoint={onSeek && ((share) => onSeek(share * duration))}
        >
          {answer.moments.map((moment) => (
            <Bar key={moment.start} span={moment} kind="shade" />
          ))}
          <Curve values={saliency.scores} slots={duration / saliency.step} top={1} />
        </Lane>
      )}
      <Lane name="Moments" note={closest ? 'none, only the closest' : 'best first'} rows={Math.max(0, ...rows) + 1}>
        {moments.map((moment, at) => (
          <button
            key={moment.start}
            type="button"
            class={`bar mark ${closest ? 'unit' : 'measured'}`}
            style={{ '--start': moment.start, '--end': moment.end, '--row': rows[at] }}
            aria-label={`${closest ? 'Closest moment' : `Moment ${at + 1}`}, ${clockSpan(moment)}`}
            onClick={() => onChoose(at)}
          >
            {closest ? '?' : at + 1}
          </button>
        ))}
      </Lane>
    </Timeline>
  );
}
