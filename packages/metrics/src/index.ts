/**
 * Spans in seconds, scores and annotation formats. It needs no TensorFlow.js.
 *
 * @packageDocumentation
 */

export { type ErrorCode, isVtgError, VtgError } from './error.js';
export { type AnnotationFile, type ParseAnnotationsOptions, parseAnnotations } from './formats/annotations.js';
export { decodeText } from './formats/decode.js';
export { parseDurations } from './formats/durations.js';
export { parsePredictions } from './formats/predictions.js';
export type { Annotation, ClipRatings, Prediction, QueryId } from './formats/records.js';
export { describeFaults, repairAnnotations, type SpanFaults } from './formats/repair.js';
export { sourceOfClip } from './formats/source-of-clip.js';
export { parseTimeSpans } from './formats/time-spans.js';
export type { FixedSpanReport, MomentScores, UnseenReport } from './report/bias.js';
export type { Counts, Flagged } from './report/cases.js';
export {
  type ComparedFigure,
  type CompareOptions,
  type Comparison,
  compareSystems,
  type System,
} from './report/compare.js';
export { type EvaluateOptions, evaluate, type Method, type Report, type ScoringOptions } from './report/evaluate.js';
export type { BucketScores, OfficialSections } from './report/official.js';
export { type Bucket, PROTOCOLS, type Protocol, type ProtocolName } from './report/protocols.js';
export { auroc, type Detection, type RejectionOptions, rejectionAccuracy } from './scores/absent.js';
export type { BootstrapOptions, Interval } from './scores/bootstrap.js';
export { type CitationOptions, type CitationScores, type CitedRetrieval, citationScores } from './scores/citation.js';
export { fitFixedSpan } from './scores/fixed-span.js';
export { type HighlightOptions, type HighlightQuery, highlightHit, highlightMap } from './scores/highlights.js';
export { type LengthRange, type MomentMapOptions, momentMap } from './scores/moment-map.js';
export type { Difference } from './scores/paired-test.js';
export { centerAp, matchedMeanIou, type VideoCenters, type VideoProposals } from './scores/proposals.js';
export { discountedRecall, meanIou, type RecallOptions, type Retrieval, recall } from './scores/recall.js';
export type { Accumulator, AccumulatorState, Score } from './scores/score.js';
export { type RepeatedRetrieval, type Stability, stability } from './scores/stability.js';
export { splitByUnseenWords, type UnseenWord, unseenWords } from './scores/vocabulary.js';
export { matchSpans } from './spans/match.js';
export { mergeSpans } from './spans/merge.js';
export { snapSpan } from './spans/round.js';
export { generalizedIou, intersection, iou, type Moment, type Span, union } from './spans/span.js';
export { type SoftSuppressOptions, type SuppressOptions, softSuppress, suppress } from './spans/suppress.js';
