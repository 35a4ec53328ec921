import { durationOf } from '../scores/fixed-span.js';
import { HIGHLIGHT_LEVELS, judgeHighlights } from '../scores/highlights.js';
import {
  averagePrecisions,
  type LengthRange,
  MAP_THRESHOLDS,
  meanPrecision,
  withinLengths,
} from '../scores/moment-map.js';
import { bestIou, reaches } from '../scores/recall.js';
import { mean } from '../scores/score.js';
import { percent } from '../spans/round.js';
import type { Case, Run } from './cases.js';
import { type Figures, meanOver } from './figures.js';
import type { Bucket, Protocol } from './protocols.js';

/** The thresholds at which a report's short form gives recall. */
export const HEADLINE_THRESHOLDS = [0.3, 0.5, 0.7];

/** The moment scores of one bucket, by threshold. */
export interface BucketScores {
  queries: number;
  'MR-R1': Record<string, number>;
  'MR-mIoU'?: number;
  /** By threshold, and their `average`. */
  'MR-mAP'?: Record<string, number>;
}

/**
 * The sections of the official QVHighlights metrics file. One is left out if the input or the protocol lacks it.
 *
 * @interface
 */
export type OfficialSections = Partial<Record<'full' | Bucket, BucketScores>> &
  Partial<Record<`HL-min-${'Fair' | 'Good' | 'VeryGood'}`, { 'HL-mAP': number; 'HL-Hit1': number }>>;

interface Judged {
  video: number;
  overlap: number;
  /** The AP at each of `MAP_THRESHOLDS`, if the protocol has mAP. */
  precisions: number[];
}

function judgeMoments(cases: readonly Case[], protocol: Protocol, lengths: LengthRange): Judged[] {
  return cases.flatMap(({ video, moments, truth: all }) => {
    const truth = withinLengths(all, lengths);
    if (truth.length === 0) return [];
    const precisions = protocol.averagePrecision ? averagePrecisions({ truth, moments }, MAP_THRESHOLDS) : [];
    return { video, overlap: bestIou(moments[0], truth), precisions };
  });
}

function hitAt(threshold: number, { strict }: Protocol): (row: Judged) => number {
  return ({ overlap }) => Number(reaches(overlap, threshold, strict));
}

function overallMap(rows: readonly Judged[]): number {
  return meanPrecision(
    rows.map(({ precisions }) => precisions),
    MAP_THRESHOLDS,
  );
}

function bucketScores(rows: readonly Judged[], protocol: Protocol): BucketScores {
  const recalls = protocol.thresholds.map((m) => [m, percent(mean(rows.map(hitAt(m, protocol))))]);
  const scores: BucketScores = { queries: rows.length, 'MR-R1': Object.fromEntries(recalls) };
  if (protocol.meanIou) scores['MR-mIoU'] = percent(mean(rows.map(({ overlap }) => overlap)));
  if (protocol.averagePrecision) {
    const byThreshold = MAP_THRESHOLDS.map((m, i) => [m, percent(mean(rows.map(({ precisions }) => precisions[i])))]);
    scores['MR-mAP'] = { ...Object.fromEntries(byThreshold), average: percent(overallMap(rows)) };
  }
  return scores;
}

function bucketFigures(bucket: string, rows: readonly Judged[], videos: number, protocol: Protocol): Figures {
  const figures: Figures = {};
  const add = (name: string, valueIn: (row: Judged) => number) => {
    figures[`MR-${bucket}-${name}`] = meanOver(rows, videos, valueIn);
  };
  const isFull = bucket === 'full';
  for (const m of HEADLINE_THRESHOLDS)
    if (isFull && protocol.thresholds.includes(m)) add(`R1@${m}`, hitAt(m, protocol));
  if (isFull && protocol.meanIou) add('mIoU', ({ overlap }) => overlap);
  if (!protocol.averagePrecision) return figures;
  add('mAP', ({ precisions }) => mean(precisions));
  figures[`MR-${bucket}-mAP`].value = overallMap(rows);
  if (isFull) for (const m of [0.5, 0.75]) add(`mAP@${m}`, ({ precisions }) => precisions[MAP_THRESHOLDS.indexOf(m)]);
  return figures;
}

/** The figures of the moments over all true spans. Nothing if no query has one. */
export function momentFigures(cases: readonly Case[], videos: number, protocol: Protocol): Figures {
  const rows = judgeMoments(cases, protocol, protocol.lengths.full);
  return rows.length > 0 ? bucketFigures('full', rows, videos, protocol) : {};
}

/** The figures that the official evaluators give: those of `brief`, and the sections with every threshold. */
export function officialFigures(run: Run, protocol: Protocol): { figures: Figures; sections: OfficialSections } {
  const { cases, gives, counts } = run;
  const figures: Figures = {};
  const sections: OfficialSections = {};
  for (const [bucket, lengths] of Object.entries(protocol.lengths)) {
    const rows = gives.moments ? judgeMoments(cases, protocol, lengths) : [];
    if (rows.length === 0) continue;
    Object.assign(figures, bucketFigures(bucket, rows, counts.videos, protocol));
    Object.assign(sections, { [bucket]: bucketScores(rows, protocol) });
  }
  if (!(gives.saliency && protocol.averagePrecision)) return { figures, sections };

  const rated = cases.flatMap(({ annotation, prediction, video }) => {
    const { highlights, origin, absent } = annotation;
    if (!highlights || absent) return [];
    const duration = durationOf(annotation, 'highlight detection');
    return { video, judge: judgeHighlights(origin, { duration, highlights, saliency: prediction?.saliency ?? [] }) };
  });
  for (const [level, minRating] of rated.length > 0 ? Object.entries(HIGHLIGHT_LEVELS) : []) {
    const rows = rated.map(({ video, judge }) => ({ video, scores: judge(minRating) }));
    const ap = meanOver(rows, counts.videos, ({ scores }) => scores.ap);
    const hit = meanOver(rows, counts.videos, ({ scores }) => scores.hit);
    Object.assign(figures, { [`HL-min-${level}-mAP`]: ap, [`HL-min-${level}-Hit1`]: hit });
    Object.assign(sections, { [`HL-min-${level}`]: { 'HL-mAP': percent(ap.value), 'HL-Hit1': percent(hit.value) } });
  }
  return { figures, sections };
}
