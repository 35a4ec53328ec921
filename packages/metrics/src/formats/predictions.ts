import * as z from 'zod';
import { VtgError } from '../error.js';
import type { Moment } from '../spans/span.js';
import {
  check,
  mustBe,
  numberRows,
  numbers,
  numeric,
  object,
  queryId,
  quote,
  videoId,
  withoutBlanks,
} from './fields.js';
import { jsonRecords, looksLikeJson } from './json.js';
import { expectUnique, type Prediction } from './records.js';
import { cleanText, type Located, linesOf } from './text.js';
import { parseTimeSpans } from './time-spans.js';

const windows = numberRows
  .superRefine((rows, context) => {
    const at = rows.findIndex(({ length }) => length !== 2 && length !== 3);
    if (at >= 0)
      context.addIssue({
        code: 'custom',
        path: [at],
        message: mustBe('[start, end, score]').error({ input: rows[at] }),
      });
  })
  .refine((rows) => rows.every(({ length }) => length === rows[0].length), 'must give a score to every span or to none')
  .transform((rows) => rows.map(([start, end, score = 0]): Moment => ({ start, end, score })));

const predictionRecord = object({
  qid: queryId,
  vid: videoId.nullish(),
  query: z.string(mustBe('text')).nullish(),
  pred_relevant_windows: windows.nullish(),
  pred_saliency_scores: numbers.nullish(),
  pred_confidence: numeric.nullish(),
  pred_pool: windows.nullish(),
  pred_cited: numeric.nullish(),
  pred_center_scores: numbers.nullish(),
});

/** Beside windows, `answer` is not read, and may hold anything. */
const spokenRecord = object({ answer: z.string(mustBe('text')).nullish() });

function toPrediction({ value, origin }: Located<unknown>): Prediction {
  const record = check(predictionRecord, value, origin);
  const answer = record.pred_relevant_windows ? undefined : (check(spokenRecord, value, origin).answer ?? undefined);
  const spoken = answer === undefined ? undefined : parseTimeSpans(answer).map((span) => ({ ...span, score: 0 }));
  return withoutBlanks({
    id: record.qid,
    video: record.vid,
    query: record.query,
    moments: record.pred_relevant_windows ?? spoken,
    answer,
    saliency: record.pred_saliency_scores,
    confidence: record.pred_confidence,
    pool: record.pred_pool?.map(({ start, end }) => ({ start, end })),
    cited: record.pred_cited,
    centerScores: record.pred_center_scores,
    origin,
  });
}

/**
 * Reads predictions in QVHighlights' layout, as JSON Lines or one JSON array. A record with a language model's
 * `answer` and no `pred_relevant_windows` gets its moments from {@link parseTimeSpans}.
 *
 * Reversed spans and negative times are kept as written, for the protocol to judge.
 *
 * @throws An error that names the record and the cause.
 */
export function parsePredictions(text: string, { source = 'predictions' }: { source?: string } = {}): Prediction[] {
  const clean = cleanText(text, source);
  if (!looksLikeJson(clean)) {
    const [{ value, origin }] = linesOf(clean, source);
    throw new VtgError(
      'BAD_INPUT',
      `${origin}: expected JSON Lines with qid and pred_relevant_windows, but found ${quote(value)}.`,
    );
  }
  const predictions = jsonRecords(clean, source).map(toPrediction);
  if (!predictions.some(({ moments, saliency }) => moments ?? saliency)) {
    throw new VtgError('BAD_INPUT', `${source}: no record has pred_relevant_windows, pred_saliency_scores or answer.`);
  }
  expectUnique(predictions, ({ id, video }) => JSON.stringify([String(id), video]));
  return predictions;
}
