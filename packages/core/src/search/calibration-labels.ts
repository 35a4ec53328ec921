import { type Annotation, VtgError } from '@vtg/metrics';

/** A fit needs this many present queries, and as many absent ones. */
const LEAST_QUERIES = 10;

/** A query about a video, with the spans that show it, or marked as `absent`. An `Annotation` is one. */
export type CalibrationLabel = Pick<Annotation, 'video' | 'query' | 'spans' | 'absent' | 'duration'> &
  Partial<Pick<Annotation, 'id' | 'origin'>>;

export const nameOf = ({ origin, query }: CalibrationLabel): string => origin ?? `the label "${query}"`;

export function byVideo(labels: readonly CalibrationLabel[]): Map<string, CalibrationLabel[]> {
  const groups = new Map<string, CalibrationLabel[]>(labels.map(({ video }) => [video, []]));
  for (const label of labels) groups.get(label.video)?.push(label);
  return groups;
}

/** Asks each video the queries of the one that is farthest from it in the list, as neighbours often share a source. */
function drawAbsent(labels: readonly CalibrationLabel[]): CalibrationLabel[] {
  const groups = [...byVideo(labels).values()];
  return groups.flatMap((own, at) => {
    const [{ video, duration }] = own;
    const shown = new Set(own.map(({ query }) => query));
    return groups[(at + (groups.length >> 1)) % groups.length]
      .filter(({ query }) => !shown.has(query))
      .map((label) => ({ ...label, video, duration, spans: [], absent: true }));
  });
}

/** The labels, with absent queries drawn if too few are given. Throws if they are not enough for a fit. */
export function withAbsent(labels: readonly CalibrationLabel[]): CalibrationLabel[] {
  const unlabelled = labels.find(({ absent, spans }) => !absent && !spans?.length);
  if (unlabelled) throw new VtgError('BAD_INPUT', `${nameOf(unlabelled)} has no span, and is not marked as absent.`);
  const present = labels.filter(({ absent }) => !absent);
  if (present.length < LEAST_QUERIES)
    throw new VtgError(
      'BAD_INPUT',
      `A calibration needs at least ${LEAST_QUERIES} queries with spans, but the labels have ${present.length}.`,
    );
  const given = labels.filter(({ absent }) => absent);
  const absent = given.length >= LEAST_QUERIES ? given : [...given, ...drawAbsent(present)];
  if (absent.length < LEAST_QUERIES)
    throw new VtgError(
      'BAD_INPUT',
      `A calibration needs at least ${LEAST_QUERIES} queries that a video does not show, but the labels give ${absent.length}. Label more videos with different queries, or add queries that are marked as absent.`,
    );
  return [...present, ...absent];
}
