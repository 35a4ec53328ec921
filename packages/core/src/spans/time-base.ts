import { iou, type Span } from '@vtg/metrics';

/** Places steps in time: step `i` covers `[i · step, (i + 1) · step)` seconds, and every step starts inside the video. */
export interface TimeBase {
  readonly steps: number;
  /** Seconds from one step to the next. */
  readonly step: number;
  /** The video's length in seconds. */
  readonly duration: number;
}

/** A run of steps. Both ends are included. */
export interface StepSpan {
  readonly first: number;
  readonly last: number;
}

/** How many steps start before `duration`. A sliver that only rounding made is no step. */
export function stepsWithin(duration: number, step: number): number {
  return Math.max(1, Math.ceil(duration / step - 1e-6));
}

export function expectTimeBase(caller: string, { steps, step, duration }: TimeBase): void {
  for (const [name, seconds] of Object.entries({ step, duration })) {
    if (!(seconds > 0 && Number.isFinite(seconds))) {
      throw new RangeError(`${caller}: ${name} must be a positive number of seconds, but is ${seconds}.`);
    }
  }
  if (!Number.isInteger(steps) || steps < 1) {
    throw new RangeError(`${caller}: steps must be a whole number of at least 1, but is ${steps}.`);
  }
}

/** When step `index` starts. The last step ends with the video, if that is less than one more step away. */
function edge({ steps, step, duration }: TimeBase, index: number): number {
  return index < steps ? index * step : Math.min(duration, (steps + 1) * step);
}

/** The seconds that a run of steps covers. Always `0 <= start < end <= duration`. */
export function toSeconds({ first, last }: StepSpan, time: TimeBase): Span {
  expectTimeBase('toSeconds', time);
  const steps = Math.min(time.steps, stepsWithin(time.duration, time.step));
  if (!(Number.isInteger(first) && Number.isInteger(last) && first >= 0 && first <= last && last < steps)) {
    throw new RangeError(`toSeconds: steps ${first} to ${last} are not a run within the video's ${steps} steps.`);
  }
  return { start: edge(time, first), end: edge(time, last + 1) };
}

/** The run of steps that has the highest IoU with `span`; of equals, the earliest. This is not floor and ceiling. */
export function toSteps(span: Span, time: TimeBase): StepSpan {
  expectTimeBase('toSteps', time);
  if (!(span.start <= span.end)) throw new RangeError(`toSteps: [${span.start}, ${span.end}] is not a span.`);
  const inside = {
    start: Math.min(Math.max(span.start, 0), time.duration),
    end: Math.min(Math.max(span.end, 0), time.duration),
  };
  const final = Math.min(time.steps, stepsWithin(time.duration, time.step)) - 1;
  const [from, to] = [inside.start, inside.end].map((seconds) => Math.min(Math.floor(seconds / time.step), final));
  // The best run starts at one of the two edges around the start, and ends at one of those around the end.
  let best = { first: from, last: from };
  let bestIou = 0;
  for (const first of [from, from + 1]) {
    for (const last of [to - 1, to]) {
      const overlap = first <= last ? iou(inside, toSeconds({ first, last }, time)) : 0;
      if (overlap > bestIou) [best, bestIou] = [{ first, last }, overlap];
    }
  }
  return best;
}
