import { VtgError } from '../error.js';
import type { Span } from '../spans/span.js';
import { quote } from './fields.js';
import type { Annotation } from './records.js';

/** Spans in seconds leave their video now and then. Nearly all do in milliseconds or frames. */
const MOST_OUTSIDE = 0.8;
/** Seconds by which two lengths of one video may differ, as after rounding. */
const LENGTH_TOLERANCE = 1;
/** Seconds within which a duration is a span's length. */
const SAME_LENGTH = 0.1;

/** The spans of one record, and the time by which its video has ended. */
export interface TimedSpans {
  readonly spans: readonly Span[];
  readonly duration: number;
  readonly origin: string;
}

/**
 * Throws if most spans start after their video's end. A span that starts at 0 does so in any unit, and is not counted.
 *
 * @param end - Names the time that a span is past, for the message.
 */
export function expectSeconds(
  records: readonly TimedSpans[],
  end = (duration: number) => `its video's end at ${duration} s`,
): void {
  const starts = records.flatMap((record) =>
    record.spans.filter(({ start }) => start > 0).map((span) => ({ span, record })),
  );
  const outside = starts.filter(({ span, record }) => span.start >= record.duration);
  if (outside.length <= MOST_OUTSIDE * starts.length) return;
  const [{ span, record }] = outside;
  throw new VtgError(
    'BAD_INPUT',
    `${record.origin}: [${span.start}, ${span.end}] starts after ${end(record.duration)}, and ${outside.length} of ` +
      `${starts.length} spans are as late. Are the times in milliseconds or frames? They must be in seconds.`,
  );
}

const DURATION_HINT = "A duration must be the whole video's length, not the span's.";

function expectOneLengthPerVideo(annotations: readonly Annotation[]): void {
  const firstOf = new Map<string, Annotation>();
  for (const annotation of annotations) {
    const { video, duration, origin } = annotation;
    const first = firstOf.get(video);
    if (!first) firstOf.set(video, annotation);
    else if (Math.abs(Number(duration) - Number(first.duration)) > LENGTH_TOLERANCE) {
      throw new VtgError(
        'BAD_INPUT',
        `${origin}: video ${quote(video)} lasts ${duration} s here, but ${first.duration} s at ${first.origin}. ${DURATION_HINT}`,
      );
    }
  }
}

function expectNoSpanLengths(annotations: readonly Annotation[]): void {
  const labelled = annotations.filter(({ spans }) => spans.length > 0);
  const isSpanLength = ({ spans: [{ start, end }], duration }: Annotation): boolean =>
    Math.abs(end - start - Number(duration)) <= SAME_LENGTH;
  const late = labelled.find(({ spans }) => spans[0].start > LENGTH_TOLERANCE);
  if (late && labelled.every(isSpanLength)) {
    throw new VtgError('BAD_INPUT', `${late.origin}: every duration in the file is end minus start. ${DURATION_HINT}`);
  }
}

/** Throws if a file's spans and durations cannot both be what they should be: seconds, and lengths of whole videos. */
export function expectSoundTimes(annotations: readonly Annotation[]): void {
  for (const { spans, duration = 1, origin } of annotations) {
    if (!(duration > 0 && duration < Infinity && spans.every(({ start, end }) => start < Infinity && end < Infinity))) {
      throw new VtgError('BAD_INPUT', `${origin}: a time is out of range once it is converted to seconds.`);
    }
  }
  const timed = annotations.filter((one): one is Annotation & TimedSpans => one.duration !== undefined);
  expectOneLengthPerVideo(timed);
  expectNoSpanLengths(timed);
  expectSeconds(timed);
}
