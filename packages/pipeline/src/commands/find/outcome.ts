import { type Hit, momentLines, type Searched } from '../../report/moment-lines.js';
import { scoreFormat } from '../../report/scores.js';

const RANKS_ONLY =
  'These scores only rank the moments. They are not calibrated, so they cannot say whether the query is there at all.';

/** One query's answer from all the files that were searched. */
export interface Outcome {
  readonly searched: readonly Searched[];
  /** The folder, if one was searched. */
  readonly folder?: string;
  /** In seconds, of all files. */
  readonly duration: number;
  readonly minScore: number;
  readonly calibrated: boolean;
  /** The moments that reach `minScore`, best first. */
  readonly hits: readonly Hit[];
  /** If there are none, the best moment. */
  readonly closest?: Hit;
  /** What was not searched. They name no file. */
  readonly notes: string[];
}

/** @param usualMinScore - The threshold for a search of so many seconds. */
export function outcomeOf(
  searched: readonly Searched[],
  { top, minScore: given, folder }: { top: number; minScore?: number; folder?: string },
  usualMinScore: (seconds: number) => number,
): Outcome {
  const duration = searched.reduce((sum, one) => sum + one.duration, 0);
  const minScore = given ?? usualMinScore(duration);
  const ranked: Hit[] = searched
    .flatMap((video) => video.moments.map((moment) => ({ video, moment })))
    .sort((a, b) => b.moment.score - a.moment.score);
  const hits = ranked.filter(({ moment }) => minScore === 0 || moment.score >= minScore).slice(0, top);
  const counts = new Map<string, number>();
  for (const note of searched.flatMap(({ notes }) => notes)) counts.set(note, (counts.get(note) ?? 0) + 1);
  const notes = [...counts].map(([note, count]) =>
    folder === undefined ? note : `${count} of ${searched.length} files: ${note}`,
  );
  const calibrated = searched.every((one) => one.calibrated);
  return {
    searched,
    folder,
    duration,
    minScore,
    calibrated,
    hits,
    closest: hits.length > 0 ? undefined : ranked[0],
    notes,
  };
}

/** `closest`, `calibrated` and `notes` are there only when they have something to say. */
export function outcomeJson({ duration, hits, closest, calibrated, notes, folder }: Outcome): object {
  const toJson = ({ video, moment }: Hit): object => ({ ...(folder !== undefined && { file: video.file }), ...moment });
  return {
    duration,
    moments: hits.map(toJson),
    ...(closest && { closest: toJson(closest) }),
    ...(!calibrated && { calibrated }),
    ...(notes.length > 0 && { notes }),
  };
}

export function outcomeText({ hits, closest, minScore, calibrated, notes, folder }: Outcome): string {
  const { threshold, score } = scoreFormat(
    minScore,
    (closest ? [closest] : hits).map(({ moment }) => moment.score),
  );
  const lines = (shown: readonly Hit[]): string => momentLines(shown, { named: folder !== undefined, score });
  const nowhere = `Nowhere: no moment has a score of ${threshold}.`;
  const answer = hits.length > 0 ? lines(hits) : closest ? `${nowhere}\nClosest: ${lines([closest])}` : nowhere;
  return [answer, ...(calibrated ? [] : [RANKS_ONLY]), ...notes].join('\n');
}
