import { VtgError } from '../error.js';
import { type LengthRange, MAP_THRESHOLDS } from '../scores/moment-map.js';

/** The name of a set of scoring rules. */
export type ProtocolName = 'vtg' | 'moment-detr' | 'lighthouse' | 'vslnet' | 'emb' | 'hero' | 'timelens' | 'f2g';

/** QVHighlights' buckets of true spans by length. */
export type Bucket = 'short' | 'middle' | 'long';

/** The rules by which one evaluator scores. */
export interface Protocol {
  /** The rules in a line. */
  summary: string;
  /** The IoUs at which R1 is given. */
  thresholds: readonly number[];
  /** A hit must exceed the threshold; reaching it is not enough. */
  strict: boolean;
  /** Which of a query's true spans count. */
  trueSpans: 'all' | 'first';
  /** `clip` cuts true spans to the video; `repair` also skips those that nothing could hit. */
  faultyTruth: 'keep' | 'clip' | 'repair';
  /** Which moment is the answer: the first listed or the best scored. */
  order: 'listed' | 'score';
  reversedMoments: 'miss' | 'swap';
  /** Moments are rounded to multiples of this many seconds; 0 leaves them as they are. */
  roundTo: number;
  /** Queries with the same video, text and true span count once. */
  mergeDuplicates: boolean;
  meanIou: boolean;
  /** Whether moment mAP and the highlight scores are given. */
  averagePrecision: boolean;
  /** The true spans that count at all, and those of each bucket. */
  lengths: { full: LengthRange } & Partial<Record<Bucket, LengthRange>>;
}

const ANY_LENGTH: LengthRange = [-Infinity, Infinity];

const momentDetr: Protocol = {
  summary: 'IoU >= m with the best true span; nothing is clipped or repaired',
  thresholds: MAP_THRESHOLDS,
  strict: false,
  trueSpans: 'all',
  faultyTruth: 'keep',
  order: 'listed',
  reversedMoments: 'miss',
  roundTo: 0,
  mergeDuplicates: false,
  meanIou: false,
  averagePrecision: true,
  lengths: { full: ANY_LENGTH, short: [0, 10], middle: [10, 30], long: [30, 150] },
};

const singleSpan: Protocol = {
  ...momentDetr,
  thresholds: [0.3, 0.5, 0.7],
  trueSpans: 'first',
  meanIou: true,
  averagePrecision: false,
  lengths: { full: ANY_LENGTH },
};

const vslnet: Protocol = {
  ...singleSpan,
  summary: 'IoU >= m of the best-scored moment with the first true span, clipped to the video',
  faultyTruth: 'clip',
  order: 'score',
};

/** The rules of each named evaluator. `vtg`, the default, gives QVHighlights' official figures and suits other data. */
export const PROTOCOLS: Readonly<Record<ProtocolName, Readonly<Protocol>>> = {
  vtg: {
    ...momentDetr,
    summary: 'IoU >= m with the best true span; true spans are clipped to the video, and reversed ones skipped',
    thresholds: [0.3, 0.35, 0.4, 0.45, ...MAP_THRESHOLDS],
    faultyTruth: 'repair',
    meanIou: true,
    lengths: { ...momentDetr.lengths, long: [30, Infinity] },
  },
  'moment-detr': momentDetr,
  lighthouse: {
    ...momentDetr,
    summary: 'IoU >= m with the best true span; only true spans of up to 1,500 s count',
    lengths: { full: [0, 1500] },
  },
  vslnet,
  emb: vslnet,
  hero: {
    ...vslnet,
    summary: 'IoU > m of the best-scored moment with the best true span, clipped to the video',
    strict: true,
    trueSpans: 'all',
  },
  timelens: {
    ...singleSpan,
    summary: 'IoU >= m with the first true span; duplicate queries count once',
    roundTo: 1,
    mergeDuplicates: true,
  },
  f2g: {
    ...singleSpan,
    summary: 'IoU >= m with the first true span; reversed moments are swapped',
    reversedMoments: 'swap',
  },
};

/** A protocol's rules, with its rounding replaced if `roundTo` is given. */
export function protocolNamed(name: ProtocolName, roundTo?: number): Protocol {
  if (!Object.hasOwn(PROTOCOLS, name)) {
    throw new VtgError(
      'INVALID_ARGUMENT',
      `Unknown protocol ${JSON.stringify(name)}. Choose from ${Object.keys(PROTOCOLS).join(', ')}.`,
    );
  }
  const step = roundTo ?? PROTOCOLS[name].roundTo;
  if (!(Number.isFinite(step) && step >= 0))
    throw new VtgError('INVALID_ARGUMENT', `roundTo must be 0 or more, but is ${step}.`);
  return { ...PROTOCOLS[name], roundTo: step };
}
