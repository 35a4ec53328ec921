export { type AnnotationFile, type ParseAnnotationsOptions, parseAnnotations } from './formats/annotations.js';
export { parseDurations } from './formats/durations.js';
export type { Annotation, ClipRatings, Prediction, QueryId } from './formats/records.js';
export { repairAnnotations, type SpanFaults } from './formats/repair.js';
export { generalizedIou, intersection, iou, type Moment, type Span, union } from './spans/span.js';
