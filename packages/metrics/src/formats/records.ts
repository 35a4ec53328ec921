import { VtgError } from '../error.js';
import type { Moment, Span } from '../spans/span.js';

/** Names a query. It keeps the type that its file gave it, but `7` and `'7'` are the same query. */
export type QueryId = string | number;

/** How the annotators rated one 2-second clip as a highlight. */
export interface ClipRatings {
  /** The clip's index, from 0. */
  clip: number;
  /** One rating for each annotator, from 0 to 4. */
  ratings: readonly number[];
}

/** A query about a video and its true spans, whatever the format that it came in. */
export interface Annotation {
  id: QueryId;
  video: string;
  /** What videos have in common that must stay on one side of a hold-out, such as the source that they were cut from. */
  group?: string;
  query: string;
  /** The video's length in seconds. */
  duration?: number;
  /** Empty if the query is absent, or if its file has no labels. */
  spans: readonly Span[];
  /** The file says that the video does not show the query. */
  absent?: boolean;
  /** What a model should say after the span, if the data have that. */
  answer?: string;
  /** The rated clips. All others count as 0. */
  highlights?: readonly ClipRatings[];
  /** Where it was read, for messages: `train.jsonl, line 12`. */
  origin: string;
}

/** A system's answer to one query. */
export interface Prediction {
  id: QueryId;
  video?: string;
  query?: string;
  /** Best first. Left out by a system that only finds highlights. */
  moments?: readonly Moment[];
  /** The language model's text, if the moments were read from one. */
  answer?: string;
  /** One highlight score for each 2-second clip. */
  saliency?: readonly number[];
  /** How sure the system is that the video shows the query. By default, its highest moment score. */
  confidence?: number;
  /** The candidate spans that the answer could cite (F2G's evidence pool). */
  pool?: readonly Span[];
  /** The index in `pool` of the span that the answer cites. */
  cited?: number;
  /** For equal steps over the video, how likely each is to hold the centre of an event. */
  centerScores?: readonly number[];
  /** Where it was read, for messages. */
  origin?: string;
}

/** Throws if two records have the same key, which is by default their ID. */
export function expectUnique<R extends { id: QueryId; origin?: string }>(
  records: readonly R[],
  keyOf: (record: R) => string = (record) => String(record.id),
): void {
  const seen = new Map<string, R>();
  for (const record of records) {
    const key = keyOf(record);
    const first = seen.get(key);
    if (first) {
      const earlier = first.origin ? `, first used at ${first.origin}` : '';
      throw new VtgError(
        'BAD_INPUT',
        `${record.origin ?? 'A prediction'}: duplicate qid ${JSON.stringify(record.id)}${earlier}.`,
      );
    }
    seen.set(key, record);
  }
}
