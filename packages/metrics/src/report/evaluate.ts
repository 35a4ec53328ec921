import { VtgError } from '../error.js';
import type { Annotation, Prediction } from '../formats/records.js';
import type { SpanFaults } from '../formats/repair.js';
import { type BootstrapOptions, type Interval, settleBootstrap } from '../scores/bootstrap.js';
import { type FixedSpanReport, fixedSpanReport, type UnseenReport, unseenReport } from './bias.js';
import { type Counts, type Flagged, faultsOf, prepareRun } from './cases.js';
import { diagnosticFigures, stabilityFigures } from './diagnostics.js';
import { intervalsOf, resampleFigures, valuesOf } from './figures.js';
import { type OfficialSections, officialFigures } from './official.js';
import { type Protocol, type ProtocolName, protocolNamed } from './protocols.js';

/** The options that {@link evaluate} and `compareSystems` share. */
export interface ScoringOptions extends BootstrapOptions {
  /** Whose rules to score by. Default `vtg`. */
  protocol?: ProtocolName;
  /** Round moments to multiples of this many seconds, or with 0 not at all. Default: as the protocol does. */
  roundTo?: number;
  /** A query is rejected if its confidence is below this. One with no moment always is. */
  rejectBelow?: number;
}

/** Options of {@link evaluate}. */
export interface EvaluateOptions extends ScoringOptions {
  /** The training annotations. They add the fixed span and the unseen words. */
  training?: readonly Annotation[];
  /** A second, independent decoding of the same queries. It adds the stability figures. */
  repeat?: readonly Prediction[];
}

/** How a report's figures were made. */
export interface Method {
  protocol: ProtocolName;
  /** Moments were rounded to multiples of this many seconds; 0 if they were not. */
  roundTo: number;
  rejectBelow?: number;
  bootstrap: Required<BootstrapOptions>;
  /** The faults of the true spans. What is done about them is up to the protocol. */
  spanFaults: SpanFaults;
}

/** A system's scores, in percent at 2 decimals. It is plain JSON, and a superset of QVHighlights' metrics file. */
export interface Report extends Method, OfficialSections {
  counts: Counts;
  /** The official QVHighlights keys that the input and the protocol support. */
  brief: Record<string, number>;
  /** The further figures that the input supports. */
  diagnostics: Record<string, number>;
  /** For the keys of `brief` and `diagnostics`, by bootstrap over videos. */
  intervals: Record<string, Interval>;
  fixedSpan?: FixedSpanReport;
  unseen?: UnseenReport;
  /** The counts of the second decoding. */
  repeatCounts?: Counts;
  flagged: Flagged;
}

/** Checks the options and the truth, and fills in the defaults. */
export function settleMethod(truth: readonly Annotation[], options: ScoringOptions): [Method, Protocol] {
  const { protocol: name = 'vtg', rejectBelow } = options;
  const protocol = protocolNamed(name, options.roundTo);
  const method = {
    protocol: name,
    roundTo: protocol.roundTo,
    ...(rejectBelow !== undefined && { rejectBelow }),
    bootstrap: settleBootstrap(options),
    spanFaults: faultsOf(truth),
  };
  return [method, protocol];
}

/**
 * Scores a system's predictions by a named protocol. A query with no prediction is a miss.
 *
 * @param truth - As read, with no span repaired: the protocol decides what to do with faulty ones.
 * @throws An error that names the record, if an ID repeats, a number is not finite, or nothing can be scored.
 */
export function evaluate(
  truth: readonly Annotation[],
  predictions: readonly Prediction[],
  options: EvaluateOptions = {},
): Report {
  const [method, protocol] = settleMethod(truth, options);
  const { bootstrap } = method;
  const run = prepareRun(truth, predictions, protocol);
  const repeat = options.repeat && prepareRun(truth, options.repeat, protocol);
  const { figures, sections } = officialFigures(run, protocol);
  const diagnostics = {
    ...diagnosticFigures(run, protocol, options.rejectBelow),
    ...(repeat && stabilityFigures(run, repeat)),
  };
  const resampled = resampleFigures({ ...figures, ...diagnostics }, run.counts.videos, bootstrap);
  if (Object.keys(resampled).length === 0) {
    throw new VtgError(
      'MISMATCH',
      `Nothing to score: the predictions have only saliency scores, and the truth or protocol ${method.protocol} has no highlights.`,
    );
  }
  const bias = options.training && sections.full && { run, training: options.training, protocol, bootstrap };
  return {
    ...method,
    counts: run.counts,
    brief: valuesOf(figures),
    diagnostics: valuesOf(diagnostics),
    intervals: intervalsOf(resampled, bootstrap.level),
    ...sections,
    ...(bias && { fixedSpan: fixedSpanReport(bias, resampled), unseen: unseenReport(bias) }),
    ...(repeat && { repeatCounts: repeat.counts }),
    flagged: run.flagged,
  };
}
