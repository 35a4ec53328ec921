import type { Figures, HeldOut } from '@vtg/core';
import { centerAp, iou, type Span, type VideoCenters } from '@vtg/metrics';
import type { F2GExtras } from './extras.js';
import type { CitedMoment } from './reasoning/citations.js';

/** A part has failed if its percentage is under 1.25 times that of guessing. Where guessing is mostly right, nothing shows. */
const isNearChance = (found: number, chance: number): boolean => found < 1.25 * chance && chance <= 50;

/** Center-AP in percent, and what equal scores would get. */
export function centerFigures(videos: readonly VideoCenters[]): Figures {
  const flat = videos.map((video) => ({ ...video, centerScores: video.centerScores.map(() => 0) }));
  return { 'Center-AP': 100 * centerAp(videos), 'Center-AP by chance': 100 * centerAp(flat) };
}

export function centerFaults({ 'Center-AP': found, 'Center-AP by chance': chance }: Figures): string[] {
  if (!isNearChance(found, chance)) return [];
  return [
    `The objectness does not find the centres of events: Center-AP is ${found.toFixed(1)}, and chance gives ${chance.toFixed(1)}. The features may not show where events begin and end.`,
  ];
}

/** Center-AP, and the percentage of citations that name the pool's best unit, each beside its chance level. */
export function answerFigures(cases: HeldOut<CitedMoment, F2GExtras>['cases']): Figures {
  const videos = new Map<string, VideoCenters>();
  let [best, chance] = [0, 0];
  for (const { video, duration, spans, found } of cases) {
    const key = `${duration} ${video}`;
    videos.set(key, {
      duration,
      centerScores: found.centerScores,
      truth: [...(videos.get(key)?.truth ?? []), ...spans],
    });
    const overlap = (unit: Span): number => Math.max(...spans.map((span) => iou(unit, span)));
    const most = Math.max(...found.pool.map(overlap));
    const isBest = (unit: Span): boolean => overlap(unit) === most && most > 0;
    best += Number(found.moments.length > 0 && isBest(found.moments[0].citation));
    chance += found.pool.filter(isBest).length / found.pool.length;
  }
  return {
    ...centerFigures([...videos.values()]),
    'best cited': (100 * best) / cases.length,
    'best cited by chance': (100 * chance) / cases.length,
  };
}

export function citationFaults({ 'best cited': found, 'best cited by chance': chance }: Figures): string[] {
  if (!isNearChance(found, chance)) return [];
  return [
    `The citation is no better than a guess: it names the pool's best unit for ${found.toFixed(0)}% of the queries, and chance for ${chance.toFixed(0)}%.`,
  ];
}
