import { VtgError } from '../error.js';
import { iou, type Span } from '../spans/span.js';
import type { Row } from './csv.js';
import {
  check,
  indices,
  list,
  mustBe,
  numberRows,
  object,
  positive,
  queryId,
  quote,
  text,
  time,
  timePair,
  videoId,
} from './fields.js';
import type { Annotation, ClipRatings, QueryId } from './records.js';
import type { Located } from './text.js';

/** An annotation as one layout gives it: perhaps without an ID, and with a note of what was converted. */
export interface Draft extends Omit<Annotation, 'id'> {
  id?: QueryId;
  fromFrames?: boolean;
  disputed?: boolean;
}

const qvhighlightsRecord = object({
  qid: queryId.nullish(),
  vid: videoId,
  group: videoId.optional().catch(undefined),
  query: text,
  // Files of questions also use this key for the number of a choice.
  answer: text.optional().catch(undefined),
  duration: positive.nullish(),
  relevant_windows: list(timePair).nullish(),
  relevant_clip_ids: indices.nullish(),
  saliency_scores: numberRows.nullish(),
});

function clipRatings(clips: number[], ratings: number[][], origin: string): ClipRatings[] {
  if (clips.length !== ratings.length) {
    throw new VtgError(
      'BAD_INPUT',
      `${origin}: ${clips.length} relevant_clip_ids, but ${ratings.length} saliency_scores.`,
    );
  }
  if (ratings.some((row) => row.length === 0 || row.length !== ratings[0].length)) {
    throw new VtgError('BAD_INPUT', `${origin}: every row of saliency_scores must have one rating for each annotator.`);
  }
  return clips.map((clip, i) => ({ clip, ratings: ratings[i] }));
}

/** One record of QVHighlights' JSON Lines. */
export function fromQvhighlights({ value, origin }: Located<unknown>): Draft {
  const record = check(qvhighlightsRecord, value, origin);
  const { relevant_windows: spans, relevant_clip_ids: clips, saliency_scores: ratings } = record;
  return {
    id: record.qid ?? undefined,
    video: record.vid,
    group: record.group,
    query: record.query,
    answer: record.answer,
    duration: record.duration ?? undefined,
    spans: spans ?? [],
    absent: spans?.length === 0 || undefined,
    highlights: ratings ? clipRatings(clips ?? [], ratings, origin) : undefined,
    origin,
  };
}

/** `VIDEO START END##QUERY`. */
export const CHARADES_LINE = /^([^\s,;|]+)\s+(\S+)\s+([^\s#]+)\s*##(.*)$/;

const singleSpan = object({ video: text, query: text, start: time, end: time });

/** One line of Charades-STA's text. */
export function fromCharadesSta({ value, origin }: Located<string>, ignoreQuery = false): Draft {
  const match = CHARADES_LINE.exec(value);
  if (!match)
    throw new VtgError('BAD_INPUT', `${origin}: expected "VIDEO START END##QUERY", but found ${quote(value)}.`);
  const fields = { video: match[1], start: match[2], end: match[3], query: ignoreQuery ? '?' : match[4] };
  const { video, query, start, end } = check(singleSpan, fields, origin);
  return { video, query, spans: [{ start, end }], origin };
}

const videoRecord = object({
  sentences: list(text),
  timestamps: list(timePair),
  duration: positive.nullish(),
  video_duration: positive.nullish(),
  fps: positive.nullish(),
  num_frames: positive.nullish(),
});

/** One video of ActivityNet Captions, Charades-CD or TACoS. Only TACoS, which gives no duration, counts in frames. */
export function fromVideoEntry({ video, value, origin }: Located<unknown> & { video: string }): Draft[] {
  const record = check(videoRecord, value, origin);
  const { sentences, timestamps, fps, num_frames: frames } = record;
  if (sentences.length !== timestamps.length) {
    throw new VtgError('BAD_INPUT', `${origin}: ${sentences.length} sentences, but ${timestamps.length} timestamps.`);
  }
  const seconds = record.duration ?? record.video_duration;
  const fromFrames = !seconds && Boolean(fps ?? frames);
  if (fromFrames && !(fps && frames)) {
    throw new VtgError(
      'BAD_INPUT',
      `${origin}: times in frames need both fps and num_frames; times in seconds need a duration.`,
    );
  }
  const rate = fromFrames && fps ? fps : 1;
  return timestamps.map(({ start, end }, i) => ({
    video,
    query: sentences[i],
    duration: seconds ?? (frames ? frames / rate : undefined),
    spans: [{ start: start / rate, end: end / rate }],
    origin: `${origin}, sentence ${i + 1}`,
    fromFrames,
  }));
}

const DIDEMO_SEGMENT = 5;
/** Every vote is compared with every other. DiDeMo has four to eight. */
const MOST_VOTES = 100;

const didemoRecord = object({
  annotation_id: queryId.nullish(),
  video: videoId,
  description: text,
  num_segments: positive.nullish(),
  times: list(timePair.refine((pair) => pair.start % 1 === 0 && pair.end % 1 === 0, mustBe('segment numbers')))
    .min(1, 'is empty')
    .max(MOST_VOTES, `has more than ${MOST_VOTES} annotators`),
});

/** The span with the most votes. A tie goes to the one that overlaps the others most, then to the first. */
function consensus(votes: Span[]): Span {
  const standing = votes.map((span) => {
    const overlaps = votes.map((other) => iou(span, other));
    const total = overlaps.reduce((sum, overlap) => sum + overlap);
    return { span, count: overlaps.filter((overlap) => overlap === 1).length, total };
  });
  return standing.sort((a, b) => b.count - a.count || b.total - a.total)[0].span;
}

/** One record of DiDeMo, whose annotators each gave the first and the last 5-second segment. */
export function fromDidemo({ value, origin }: Located<unknown>, annotators: 'consensus' | 'all'): Draft {
  const record = check(didemoRecord, value, origin);
  const votes = record.times.map(({ start, end }) => ({
    start: start * DIDEMO_SEGMENT,
    end: (end + 1) * DIDEMO_SEGMENT,
  }));
  const distinct = [...new Map(votes.map((span) => [`${span.start} ${span.end}`, span])).values()];
  return {
    id: record.annotation_id ?? undefined,
    video: record.video,
    query: record.description,
    duration: record.num_segments ? record.num_segments * DIDEMO_SEGMENT : undefined,
    spans: annotators === 'all' ? distinct : [consensus(votes)],
    origin,
    disputed: distinct.length > 1,
  };
}

const csvQuery = object({ video: text, query: text, duration: positive.optional() });

/** The rows of a table. Rows with the same ID, video and query give the several spans of one query. */
export function fromRows(rows: Located<Row>[]): Draft[] {
  const drafts: Draft[] = [];
  const byId = new Map<string, { draft: Draft; spans: Span[]; seen: Set<string> }>();
  for (const { value, origin } of rows) {
    const { video, query, duration } = check(csvQuery, value, origin);
    const labelled = value.start !== undefined || value.end !== undefined;
    const spans = labelled ? [check(singleSpan, value, origin)].map(({ start, end }) => ({ start, end })) : [];
    const id = value.qid ?? value.id;
    const earlier = id === undefined ? undefined : byId.get(id);
    const key = JSON.stringify(spans);
    if (earlier?.draft.video === video && earlier.draft.query === query && labelled && !earlier.seen.has(key)) {
      earlier.spans.push(...spans);
      earlier.seen.add(key);
    } else {
      // A table has no types: a plain whole number is taken as one, as it would be written in JSON.
      const typedId = id && /^(?:0|[1-9]\d{0,14})$/.test(id) ? Number(id) : id;
      const draft = { id: typedId, video, group: value.group, query, answer: value.answer, duration, spans, origin };
      drafts.push(draft);
      if (id !== undefined) byId.set(id, { draft, spans, seen: new Set([key]) });
    }
  }
  return drafts;
}
