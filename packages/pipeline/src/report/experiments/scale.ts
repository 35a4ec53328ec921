/** A chart's vertical axis. */
export interface Scale {
  /** Round values, from the bottom to the top. */
  readonly ticks: readonly number[];
  readonly isLogarithmic: boolean;
  /** The height of a value: 0 at the first tick, and 1 at the last. */
  share(value: number): number;
}

/** A linear axis has about this many intervals. */
const INTERVALS = 5;
/** A logarithmic axis is worth its while when the highest value is this many times the lowest. */
const WIDE_RATIO = 30;
/** A shorter curve is drawn whole. */
const FEWEST_TO_CUT = 10;
/** At most this share of a curve's points, at each end of its range, can be spikes. */
const SPIKE_SHARE = 0.02;
/** A spike lies outside the range of the other points by more than this many times that range. */
const SPIKE_DISTANCE = 1.5;

/** The smallest of 1, 2, 5, 10, 20 and so on that is at least `least`. */
export function roundStep(least: number): number {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
}

/** The multiples of `step` that just enclose a range, at least two. */
function multiples(low: number, high: number, step: number): number[] {
  const rounding = 1e-6;
  const first = Math.floor(low / step + rounding);
  const last = Math.max(Math.ceil(high / step - rounding), first + 1);
  return Array.from({ length: last - first + 1 }, (_, at) => (first + at) * step);
}

/** A curve's values without the few that lie so far out that they would flatten the rest. */
export function withoutSpikes(values: readonly number[]): readonly number[] {
  if (values.length < FEWEST_TO_CUT) return values;
  // By ratio, the steep start of a falling loss is no spike.
  const measure = values.every((value) => value > 0) ? Math.log : Number;
  const sorted = values.map((value) => measure(value)).sort((a, b) => a - b);
  const outer = Math.ceil(SPIKE_SHARE * sorted.length);
  const [low, high] = [sorted[outer], sorted[sorted.length - 1 - outer]];
  const reach = SPIKE_DISTANCE * (high - low);
  return reach > 0 ? values.filter((value) => measure(value) >= low - reach && measure(value) <= high + reach) : values;
}

/** An axis that holds all the values. */
export function scaleFor(values: readonly number[], prefersLogarithm: boolean): Scale {
  let low = values.reduce((a, b) => Math.min(a, b));
  let high = values.reduce((a, b) => Math.max(a, b));
  const isLogarithmic = prefersLogarithm && low > 0 && high >= WIDE_RATIO * low;
  // A constant is shown against 0, so that its rounding errors do not look like a curve.
  if (high - low <= 1e-5 * Math.abs(high)) [low, high] = [Math.min(low, 0), Math.max(high, 0)];
  const measure = isLogarithmic ? Math.log10 : Number;
  const step = roundStep((measure(high) - measure(low) || 1) / INTERVALS);
  const levels = multiples(measure(low), measure(high), isLogarithmic ? Math.max(step, 1) : step);
  return {
    ticks: isLogarithmic ? levels.map((level) => 10 ** level) : levels,
    isLogarithmic,
    share: (value) => (measure(value) - levels[0]) / (levels[levels.length - 1] - levels[0]),
  };
}
