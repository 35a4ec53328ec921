import type { Span } from '@vtg/metrics';
import type { Features, FindOptions, TextEncoder } from '../contracts.js';
import { dot, scaleToUnit } from '../data/vectors.js';
import { type StepSpan, type TimeBase, toSteps } from '../spans/time-base.js';
import { smooth } from './smooth.js';

/** Turns an encoder's cosines into log-odds that a moment is a match: `slope · (cosine − midpoint)`. */
export interface Calibration {
  readonly midpoint: number;
  readonly slope: number;
}

/** One kind of features, such as frames or words, with the encoder that puts a query in their space. */
export interface Channel extends Calibration {
  readonly text: TextEncoder;
}

/** The standard deviation, in steps, of the smoothing that finds peaks. */
export const PEAK_BLUR = 2;

/** Smoothing takes at most this much from a step's log-odds, so that one line which is a sure match is not lost. */
const MOST_DILUTION = 4.5;

/** When boundaries are sought, this share of the query gives way to the steps that fit it best. */
const FEEDBACK = 0.3;

export const toChance = (logOdds: number): number => 1 / (1 + Math.exp(-logOdds));

/** Odds add up, so that either channel is enough, and both count for more. */
function combined([first, ...others]: readonly Float64Array[]): Float64Array {
  const add = (a: number, b: number): number => Math.max(a, b) + Math.log1p(Math.exp(-Math.abs(a - b)));
  return others.reduce((sum, other) => sum.map((value, step) => add(value, other[step])), first);
}

const unit = (vector: Float32Array): Float32Array => scaleToUnit(vector.slice());

/** How well each step of one video fits one query. */
export interface Evidence {
  /** For each step, the log-odds that it is the middle of a match. */
  readonly heights: Float64Array;
  /** The steps' own log-odds in a run, once the query has moved towards those of them that fit it best. */
  sharpened(run: StepSpan): Float64Array;
  /** A moment's score: the chance that it is a match, at even odds beforehand. */
  chanceOf(span: Span): number;
}

/** A video's channels, side by side in its features, as rows of unit length. It keeps a copy. */
export class ChannelRows {
  readonly time: TimeBase;
  private readonly rows: Float32Array[][];

  constructor(
    { values, dim, steps, step, duration }: Features,
    private readonly channels: readonly Channel[],
  ) {
    const widths = channels.map(({ text }) => text.dim);
    if (widths.reduce((sum, width) => sum + width, 0) !== dim) {
      throw new RangeError(
        `The similarity needs one space, but clips are ${dim} wide and queries ${widths.join(' + ') || 0}.`,
      );
    }
    this.time = { steps, step, duration };
    const copy = values.slice();
    let offset = 0;
    this.rows = widths.map((width) => {
      const rows = Array.from({ length: steps }, (_, at) =>
        scaleToUnit(copy.subarray(at * dim + offset, at * dim + offset + width)),
      );
      offset += width;
      return rows;
    });
  }

  async weigh(query: string, { id }: FindOptions = {}): Promise<Evidence> {
    if (query.trim() === '') throw new RangeError('the query is empty.');
    const curves: Float64Array[] = [];
    for (const [at, { text, midpoint, slope }] of this.channels.entries()) {
      const [{ sentence }] = await text.encode([query], [id]);
      if (sentence?.length !== text.dim)
        throw new RangeError(
          `The similarity needs a vector for the whole query, ${text.dim} wide, and ${text.id} gives none.`,
        );
      const direction = unit(sentence);
      curves.push(Float64Array.from(this.rows[at], (row) => slope * (dot(row, direction) - midpoint)));
    }
    const logOdds = combined(curves);
    const heights = smooth(logOdds, PEAK_BLUR).map((mean, step) => Math.max(mean, logOdds[step] - MOST_DILUTION));
    return {
      heights,
      sharpened: (run) => combined(curves.map((curve, at) => this.withFeedback(at, curve, run))),
      chanceOf: (span) => {
        const { first, last } = toSteps(span, this.time);
        return toChance(heights.subarray(first, last + 1).reduce((a, b) => Math.max(a, b)));
      },
    };
  }

  /** The run's mean stays as it was, so that the channels keep their balance. */
  private withFeedback(channel: number, curve: Float64Array, { first, last }: StepSpan): Float64Array {
    const [rows, own] = [this.rows[channel].slice(first, last + 1), curve.subarray(first, last + 1)];
    const top = own.reduce((a, b) => Math.max(a, b));
    const best = new Float32Array(rows[0].length);
    for (const [at, row] of rows.entries()) {
      const weight = Math.exp(own[at] - top);
      for (let i = 0; i < row.length; i++) best[i] += weight * row[i];
    }
    const direction = unit(best);
    const gains = own.map((value, at) => FEEDBACK * (this.channels[channel].slope * dot(rows[at], direction) - value));
    const shift = gains.reduce((sum, gain) => sum + gain) / gains.length;
    return own.map((value, at) => value + gains[at] - shift);
  }
}
