import { VtgError } from '../error.js';
import { csvRows, type Row } from './csv.js';
import { quote, withoutBlanks } from './fields.js';
import { ANNOTATION_HEADINGS } from './headings.js';
import { entriesByVideo, isObject, jsonRecords, looksLikeJson } from './json.js';
import {
  CHARADES_LINE,
  type Draft,
  fromCharadesSta,
  fromDidemo,
  fromQvhighlights,
  fromRows,
  fromVideoEntry,
} from './layouts.js';
import { type Annotation, expectUnique } from './records.js';
import { sourceOfClip } from './source-of-clip.js';
import { cleanText, type Located, linesOf } from './text.js';
import { expectSoundTimes } from './units.js';

/** Options of {@link parseAnnotations}. */
export interface ParseAnnotationsOptions {
  /** The file's name, for messages. */
  source?: string;
  /** Seconds by video, for the annotations that give no duration. It must cover all of those. */
  durations?: ReadonlyMap<string, number>;
  /** Where annotators disagree (DiDeMo): keep the span with the most votes, the default, or all of them. */
  annotators?: 'consensus' | 'all';
  /** Reads the spans alone, so the file needs no queries. Each comes back empty. */
  ignoreQueries?: boolean;
}

/** What {@link parseAnnotations} found. */
export interface AnnotationFile {
  /** The layout. `activitynet` also stands for Charades-CD, which shares it. */
  format: 'qvhighlights' | 'charades-sta' | 'activitynet' | 'tacos' | 'didemo' | 'csv';
  /** In the file's order, with times in seconds and no span repaired. */
  annotations: Annotation[];
  /** Queries whose times were frame numbers. */
  fromFrames: number;
  /** Queries whose annotators gave different spans. */
  disputed: number;
}

interface Drafts {
  format: AnnotationFile['format'];
  drafts: Draft[];
}

type Reading = Required<Omit<ParseAnnotationsOptions, 'durations'>>;

/** A record that passes its layout's check for a query, whatever it had. */
function withAnyQuery<Record extends Located<unknown>>(record: Record): Record {
  if (!isObject(record.value)) return record;
  const { timestamps } = record.value;
  const sentences = Array.isArray(timestamps) ? timestamps.map(() => '?') : [];
  return { ...record, value: { ...record.value, query: '?', description: '?', sentences } };
}

function readJson(text: string, { source, annotators, ignoreQueries }: Reading): Drafts {
  const lenient = <Record extends Located<unknown>>(list: Record[]) => (ignoreQueries ? list.map(withAnyQuery) : list);
  const records = jsonRecords(text, source);
  const first = records[0].value;
  if (isObject(first) && !('vid' in first) && ('times' in first || 'description' in first)) {
    return { format: 'didemo', drafts: lenient(records).map((record) => fromDidemo(record, annotators)) };
  }
  if (records.length > 1 || !isObject(first) || ['qid', 'vid', 'query'].some((key) => key in first)) {
    return { format: 'qvhighlights', drafts: lenient(records).map(fromQvhighlights) };
  }
  const entries = entriesByVideo(first, text, source);
  if (!entries.some(({ value }) => isObject(value) && ('sentences' in value || 'timestamps' in value))) {
    throw new VtgError('BAD_INPUT', `${source}: no video has "sentences" and "timestamps". Is it a file of durations?`);
  }
  const drafts = lenient(entries).flatMap(fromVideoEntry);
  return { format: drafts.some((draft) => draft.fromFrames) ? 'tacos' : 'activitynet', drafts };
}

function readRows(text: string, { source, ignoreQueries }: Reading): Located<Row>[] | undefined {
  const table = (bare: string[]) => csvRows(text, source, ANNOTATION_HEADINGS, bare);
  const rows = table(['video', 'query', 'start', 'end']);
  return ignoreQueries ? (rows ?? table(['video', 'start', 'end']))?.map(withAnyQuery) : rows;
}

function readDrafts(text: string, reading: Reading): Drafts {
  if (looksLikeJson(text)) return readJson(text, reading);
  const { source, ignoreQueries } = reading;
  const lines = linesOf(text, source);
  const rows = CHARADES_LINE.test(lines[0].value) ? undefined : readRows(text, reading);
  if (rows) return { format: 'csv', drafts: fromRows(rows) };
  if (lines.some(({ value }) => CHARADES_LINE.test(value))) {
    return { format: 'charades-sta', drafts: lines.map((line) => fromCharadesSta(line, ignoreQueries)) };
  }
  throw new VtgError(
    'BAD_INPUT',
    `${lines[0].origin}: expected JSON, JSON Lines, "VIDEO START END##QUERY" or a table with the columns ` +
      `video, ${ignoreQueries ? '' : 'query, '}start and end, but found ${quote(lines[0].value)}.`,
  );
}

/**
 * Reads the text of an annotation file, and tells the format from the content: QVHighlights, Charades-STA,
 * Charades-CD, ActivityNet Captions, TACoS, DiDeMo, or a CSV of `video, query, start, end`.
 *
 * Where a file has no IDs, the n-th query of a video is `VIDEO#n`, counted from 0.
 *
 * @throws An error that names the record and the cause.
 */
export function parseAnnotations(text: string, options: ParseAnnotationsOptions = {}): AnnotationFile {
  const { source = 'annotations', durations, annotators = 'consensus', ignoreQueries = false } = options;
  const { format, drafts } = readDrafts(cleanText(text, source), { source, annotators, ignoreQueries });
  if (drafts.length === 0) throw new VtgError('BAD_INPUT', `${source}: the file has no queries.`);

  const hasIds = drafts.some((draft) => draft.id !== undefined);
  const queriesSoFar = new Map<string, number>();
  const annotations = drafts.map(
    ({ id, video, group, query, answer, duration, spans, absent, highlights, origin }): Annotation => {
      if (hasIds && id === undefined)
        throw new VtgError('BAD_INPUT', `${origin}: qid is missing, though other queries have one.`);
      const seconds = duration ?? durations?.get(video);
      if (durations && seconds === undefined) {
        throw new VtgError('BAD_INPUT', `${origin}: video ${quote(video)} is not among the durations.`);
      }
      const n = queriesSoFar.get(video) ?? 0;
      queriesSoFar.set(video, n + 1);
      return withoutBlanks({
        id: id ?? `${video}#${n}`,
        video,
        group: group ?? sourceOfClip(video),
        query: ignoreQueries ? '' : query,
        answer,
        duration: seconds,
        spans,
        absent,
        highlights,
        origin,
      });
    },
  );
  expectUnique(annotations);
  expectSoundTimes(annotations);
  return {
    format,
    annotations,
    fromFrames: drafts.filter((draft) => draft.fromFrames).length,
    disputed: drafts.filter((draft) => draft.disputed).length,
  };
}
