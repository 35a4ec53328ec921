import { iou, type Moment, type Span } from '@vtg/metrics';
import type { StepSpan, TimeBase } from './time-base.js';

/** Runs of equal length, at most `seconds` long, that cover a video. Each overlaps the next by at least a half. */
export function windowsOf({ steps, step }: TimeBase, seconds: number): StepSpan[] {
  const size = Math.min(Math.max(Math.ceil(seconds / step - 1e-6), 2), steps);
  const gaps = Math.ceil((steps - size) / Math.max(Math.floor(size / 2), 1));
  return Array.from({ length: gaps + 1 }, (_, at) => {
    const first = gaps && Math.round((at * (steps - size)) / gaps);
    return { first, last: first + size - 1 };
  });
}

/** A window, and the moments found in it, best first. All times are the whole video's. */
export interface WindowMoments<M extends Moment> extends Span {
  readonly moments: readonly M[];
}

/**
 * Where a moment of window `at` ends on one side. One that reaches its window's edge may have been cut there, so it goes
 * on as the neighbour's best moment across that edge, provided that the two agree on the stretch that both windows see.
 */
function reach(
  windows: readonly WindowMoments<Moment>[],
  at: number,
  moment: Span,
  side: keyof Span,
  slack: number,
): number {
  const direction = side === 'end' ? 1 : -1;
  let last = moment;
  for (let here = at; windows[here + direction]; here += direction) {
    const [own, next] = [windows[here], windows[here + direction]];
    if (Math.abs(last[side] - own[side]) > slack) break;
    const shared = ({ start, end }: Span): Span => ({
      start: Math.max(start, own.start, next.start),
      end: Math.min(end, own.end, next.end),
    });
    const seen = shared(last);
    const further = next.moments.find(
      (other) => direction * (other[side] - own[side]) > 0 && iou(shared(other), seen) >= 0.5,
    );
    if (!further) break;
    last = further;
  }
  return last[side];
}

/**
 * All windows' moments, each made whole where a window's edge cut it.
 *
 * @param slack - A boundary within this many seconds of an edge is at that edge.
 */
export function mendSeams<M extends Moment>(windows: readonly WindowMoments<M>[], slack: number): M[] {
  return windows.flatMap(({ moments }, at) =>
    moments.map((moment) => ({
      ...moment,
      start: reach(windows, at, moment, 'start', slack),
      end: reach(windows, at, moment, 'end', slack),
    })),
  );
}
