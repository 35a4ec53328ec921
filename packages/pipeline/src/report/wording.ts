import { type Counts, type Interval, type Method, PROTOCOLS } from '@vtg/metrics';

/** With fewer videos than this, bootstrap intervals are too narrow. */
export const FEW_VIDEOS = 30;

/** A figure's key without the prefix that most share. */
export function shortName(key: string): string {
  return key.replace(/^MR-full-/, '');
}

export function signed(value: number): string {
  return `${value > 0 ? '+' : ''}${value.toFixed(2)}`;
}

export function bracketed(interval: Interval | undefined): string {
  return interval ? `[${interval[0].toFixed(2)}, ${interval[1].toFixed(2)}]` : '';
}

/** A p-value, rounded up so that it never looks smaller than it is. */
export function pValue(p: number | undefined): string {
  return p === undefined ? '' : (Math.ceil(Number((p * 1000).toFixed(6))) / 1000).toFixed(3);
}

/** The confidence level, as in `95%`. */
export function levelOf({ bootstrap }: Method): string {
  return `${Number((bootstrap.level * 100).toFixed(6))}%`;
}

function listCounts(counts: [number, string][]): string[] {
  return counts.filter(([count]) => count > 0).map(([count, what]) => `${count} ${what}`);
}

/** The counts that every report states, also when they are 0. */
export function predictionCounts({ missing, extra, malformed }: Counts): string {
  return `${missing} missing, ${extra} extra, ${malformed} malformed`;
}

/** Sentences that name the protocol and say what became of the queries and their spans. */
export function methodSentences(method: Method, counts: Counts): string[] {
  const { summary, faultyTruth } = PROTOCOLS[method.protocol];
  const rounding = method.roundTo > 0 ? `; moments are rounded to ${method.roundTo} s` : '';
  const queries = listCounts([
    [counts.absent, 'of them absent'],
    [counts.skipped, 'more skipped for want of a usable span'],
    [counts.merged, 'more merged as duplicates'],
  ]);
  const { clipped, reversed, empty, outside } = method.spanFaults;
  const fate = faultyTruth === 'repair' ? ' and skipped' : '';
  const faults = listCounts([
    [clipped, faultyTruth === 'keep' ? 'past the end of the video' : 'clipped to the video'],
    [reversed, `reversed${fate}`],
    [empty, `empty${fate}`],
    [outside, `outside the video${fate}`],
  ]);
  return [
    `Protocol ${method.protocol}: ${summary}${rounding}.`,
    `Queries: ${[`${counts.queries} in ${counts.videos} video${counts.videos === 1 ? '' : 's'}`, ...queries].join(', ')}.`,
    ...(faults.length > 0 ? [`True spans: ${faults.join(', ')}.`] : []),
    ...(counts.untimed > 0 && faultyTruth !== 'keep'
      ? [`Queries with no duration, whose spans cannot be clipped: ${counts.untimed}. --durations supplies it.`]
      : []),
  ];
}

/** Says how the intervals were drawn, and warns if there are too few videos to trust them. */
export function intervalSentences(method: Method, { videos }: Counts, over = 'videos'): string[] {
  const { resamples, seed } = method.bootstrap;
  if (resamples === 0) return [];
  if (videos === 1) return ['One video gives no intervals.'];
  return [
    `Intervals: ${levelOf(method)}, from ${resamples} bootstrap resamples of the ${over} (seed ${seed}).`,
    ...(videos < FEW_VIDEOS ? [`With only ${videos} videos they are too narrow.`] : []),
  ];
}
