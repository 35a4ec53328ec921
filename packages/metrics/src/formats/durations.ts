import { VtgError } from '../error.js';
import { csvRows } from './csv.js';
import { check, object, positive, quote, videoId } from './fields.js';
import { DURATION_HEADINGS } from './headings.js';
import { entriesByVideo, isObject, jsonRecords, looksLikeJson } from './json.js';
import { cleanText, type Located } from './text.js';

const videoLength = object({ video: videoId, duration: positive });

const videoOf = (record: Record<string, unknown>) => record.vid ?? record.video ?? record.id;
const lengthOf = (record: Record<string, unknown>) => record.duration ?? record.video_duration ?? record.length;

function readRecords(text: string, source: string): Located<unknown>[] {
  if (looksLikeJson(text)) {
    const records = jsonRecords(text, source);
    const first = records[0].value;
    if (records.length > 1 || !isObject(first) || videoOf(first) !== undefined) return records;
    return entriesByVideo(first, text, source).map(({ video, value, origin }) => ({
      value: { video, duration: isObject(value) ? lengthOf(value) : value },
      origin,
    }));
  }
  const rows = csvRows(text, source, DURATION_HEADINGS, ['video', 'duration']);
  if (!rows)
    throw new VtgError('BAD_INPUT', `${source}: expected JSON, or a table with the columns video and duration.`);
  return rows;
}

/**
 * Reads videos' lengths in seconds from `{ "VIDEO": 30.5 }`, `{ "VIDEO": { "duration": 30.5 } }`, JSON Lines with
 * `vid` and `duration`, or a CSV of `video, duration`.
 *
 * @throws An error that names the record and the cause.
 */
export function parseDurations(text: string, { source = 'durations' }: { source?: string } = {}): Map<string, number> {
  const durations = new Map<string, number>();
  for (const { value, origin } of readRecords(cleanText(text, source), source)) {
    const fields = isObject(value) ? { video: videoOf(value), duration: lengthOf(value) } : value;
    const { video, duration } = check(videoLength, fields, origin);
    const earlier = durations.get(video) ?? duration;
    if (earlier !== duration) {
      throw new VtgError(
        'BAD_INPUT',
        `${origin}: video ${quote(video)} lasts ${duration} s here, but ${earlier} s above.`,
      );
    }
    durations.set(video, duration);
  }
  if (durations.size === 0) throw new VtgError('BAD_INPUT', `${source}: the file has no durations.`);
  return durations;
}
