import {
  type BootstrapOptions,
  type Interval,
  intervalOf,
  meanStatistic,
  resample,
  type Statistic,
} from '../scores/bootstrap.js';
import type { Difference, Resampled } from '../scores/paired-test.js';
import { percent } from '../spans/round.js';

/** Statistics by the name that they have in a report. */
export type Figures = Record<string, Statistic>;

/** The mean of a value over rows that each belong to a video. */
export function meanOver<Row extends { video: number }>(
  rows: readonly Row[],
  videos: number,
  valueIn: (row: Row) => number,
): Statistic {
  return meanStatistic(
    rows.map(valueIn),
    rows.map(({ video }) => video),
    videos,
  );
}

/** A record with the same keys and other values. */
export function mapValues<From, To>(record: Record<string, From>, to: (from: From) => To): Record<string, To> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, to(value)]));
}

/** Resamples figures. One video says nothing of how videos vary, so it gives no draws. */
export function resampleFigures(
  figures: Figures,
  videos: number,
  bootstrap: Required<BootstrapOptions>,
): Record<string, Resampled> {
  const draws = resample(Object.values(figures), videos, videos > 1 ? bootstrap : { ...bootstrap, resamples: 0 });
  return Object.fromEntries(
    Object.entries(figures).map(([key, statistic], i) => [key, { statistic, draws: draws[i] }]),
  );
}

/** The figures as rounded percentages. */
export function valuesOf(figures: Figures): Record<string, number> {
  return mapValues(figures, ({ value }) => percent(value));
}

/** An interval as rounded percentages. */
export function percentInterval([low, high]: Interval): Interval {
  return [percent(low), percent(high)];
}

/** The intervals, as rounded percentages, of the figures that have one. */
export function intervalsOf(resampled: Record<string, Resampled>, level: number): Record<string, Interval> {
  const intervals: Record<string, Interval> = {};
  for (const [key, { draws }] of Object.entries(resampled)) {
    const interval = intervalOf(draws, level);
    if (interval) intervals[key] = percentInterval(interval);
  }
  return intervals;
}

/** A difference in rounded percentage points. */
export function percentDifference({ value, interval, p }: Difference): Difference {
  return { value: percent(value), ...(interval && { interval: percentInterval(interval), p }) };
}
