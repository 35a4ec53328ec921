import { VtgError } from '../error.js';
import { quote } from '../formats/fields.js';
import { type Annotation, expectUnique, type Prediction, type QueryId } from '../formats/records.js';

/** Where a prediction is from, for messages. */
export function originOf({ origin, id }: Prediction): string {
  return origin ?? `The prediction for qid ${quote(id)}`;
}

function groupById<R extends { id: QueryId }>(records: readonly R[]): Map<string, R[]> {
  const groups = new Map<string, R[]>();
  for (const record of records) {
    const group = groups.get(String(record.id));
    if (group) group.push(record);
    else groups.set(String(record.id), [record]);
  }
  return groups;
}

function expectOnePerVideo(groups: Map<string, (Annotation | Prediction)[]>): void {
  for (const group of groups.values()) {
    if (group.length === 1) continue;
    const byVideo = group.every(({ video }) => video !== undefined);
    expectUnique(group, ({ video }) => (byVideo ? String(video) : ''));
  }
}

/**
 * Finds each query's prediction by ID. Pooled files may use an ID for several videos, as a file of absent queries
 * does; then the video decides.
 *
 * @throws If an ID repeats, if a prediction is about the wrong video, or if nothing matches.
 */
export function pairById(
  truth: readonly Annotation[],
  predictions: readonly Prediction[],
): { answers: Map<Annotation, Prediction>; extra: Prediction[] } {
  const asked = groupById(truth);
  const answered = groupById(predictions);
  expectOnePerVideo(asked);
  expectOnePerVideo(answered);

  const keyOf = ({ id, video }: Annotation | Prediction) => JSON.stringify([String(id), video]);
  const byIdAndVideo = new Map(truth.map((annotation) => [keyOf(annotation), annotation]));
  const answers = new Map<Annotation, Prediction>();
  const extra: Prediction[] = [];
  for (const prediction of predictions) {
    const { id, video } = prediction;
    const candidates = asked.get(String(id)) ?? [];
    if (video === undefined && candidates.length > 1) {
      throw new VtgError(
        'BAD_INPUT',
        `${originOf(prediction)}: qid ${quote(id)} is asked of several videos, so it needs a vid.`,
      );
    }
    const annotation = video === undefined ? candidates[0] : byIdAndVideo.get(keyOf(prediction));
    if (annotation) answers.set(annotation, prediction);
    else extra.push(prediction);
  }
  const open = groupById(truth.filter((annotation) => !answers.has(annotation)));
  for (const prediction of extra) {
    const unanswered = open.get(String(prediction.id))?.[0];
    if (unanswered) {
      throw new VtgError(
        'MISMATCH',
        `${originOf(prediction)}: qid ${quote(prediction.id)} is about video ${quote(prediction.video)}, ` +
          `but about ${quote(unanswered.video)} at ${unanswered.origin}.`,
      );
    }
  }
  if (answers.size === 0 && extra.length > 0) {
    throw new VtgError(
      'MISMATCH',
      `${originOf(extra[0])}: no prediction has the qid of a query. This one has ${quote(extra[0].id)}, ` +
        `and ${truth[0].origin} has ${quote(truth[0].id)}.`,
    );
  }
  return { answers, extra };
}
