import type { Example, Found } from '@vtg/core';
import { CLIP_SECONDS as CLIP, clipSaliency } from '@vtg/core/internal';
import type { CitedMoment } from '@vtg/f2g';
import { type Moment, snapSpan } from '@vtg/metrics';
import type { BuiltInExtras } from '../models.js';
import { printableJson } from '../report/printable.js';

export type PredictionFormat = 'plain' | 'qvhighlights';

export interface LineOptions {
  readonly format?: PredictionFormat;
  readonly top: number;
}

/** How many moments to ask a model for. Snapping makes some of them equal, so it needs spare ones. */
export function candidatesFor({ format, top }: LineOptions): number {
  return format === 'qvhighlights' ? 4 * top : top;
}

/** Each moment as a run of whole clips; then, for a model that gave too few, every such run, at no higher score. */
function* onClips(moments: readonly Moment[], duration: number): Generator<Moment> {
  const last = CLIP * Math.max(1, Math.floor(duration / CLIP));
  for (const moment of moments) {
    const snapped = snapSpan(moment, CLIP);
    const end = Math.min(snapped.end, last);
    const middle = Math.min(CLIP * Math.floor((moment.start + moment.end) / 2 / CLIP), last - CLIP);
    yield snapped.start < end ? { ...snapped, end } : { ...moment, start: middle, end: middle + CLIP };
  }
  const score = Math.min(0, ...moments.map((moment) => moment.score));
  for (let length = last; length > 0; length -= CLIP)
    for (let start = 0; start + length <= last; start += CLIP) yield { start, end: start + length, score };
}

function leaderboardWindows(moments: readonly Moment[], duration: number, count: number): Moment[] {
  const windows: Moment[] = [];
  for (const window of onClips(moments, duration)) {
    if (windows.some(({ start, end }) => start === window.start && end === window.end)) continue;
    if (windows.push(window) === count) break;
  }
  return windows;
}

/** One line of a QVHighlights prediction file. */
export function toLine(
  { id, query, video, duration }: Example,
  found: Found & BuiltInExtras['found'],
  { format, top }: LineOptions,
): string {
  const tidy = (value: number): number => Number(value.toPrecision(9));
  const moments = format === 'qvhighlights' ? leaderboardWindows(found.moments, duration, top) : found.moments;
  const window = ({ start, end, score }: Moment): number[] => [tidy(start), Math.min(tidy(end), duration), tidy(score)];
  // A window that only makes up the number cites nothing.
  const citations = moments.map((moment) => (moment as Partial<CitedMoment>).citation);
  const [cited] = citations;
  const record = {
    qid: id,
    query,
    vid: video,
    pred_relevant_windows: moments.map(window),
    pred_saliency_scores: found.saliency && clipSaliency(found.saliency, duration).map(tidy),
    answer: (moments[0] as Partial<CitedMoment> | undefined)?.answer,
    pred_pool: found.pool?.map(window),
    pred_cited: cited?.id,
    pred_citations: cited && citations.map((citation) => (citation ? [citation.id, tidy(citation.probability)] : null)),
    pred_center_scores: found.centerScores?.map(tidy),
  };
  return `${printableJson(record)}\n`;
}
