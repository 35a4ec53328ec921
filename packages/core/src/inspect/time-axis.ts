import * as tf from '@tensorflow/tfjs';
import type { HostArray } from '../nn/module.js';

/** Values over a video's steps, and a sentence that says what the rows are. */
export interface Rows {
  readonly rows: number[][];
  readonly note: string;
}

const { sizeFromShape } = tf.util;

/**
 * The axes that run over the video's steps: those that lose one position when the video loses one step. A size alone
 * would not tell, since a width or a query may be as long as the video.
 */
export function timeAxes(shape: readonly number[], shapeIfShorter: readonly number[], steps: number): number[] {
  return [...shape.keys()].filter((axis) => shape[axis] >= steps && shape[axis] - shapeIfShorter[axis] === 1);
}

/** The first `steps` positions of `axis`, as one row for each position on `rowAxes`. Any other axis is averaged. */
function rowsAlong({ shape, values }: HostArray, axis: number, steps: number, rowAxes: readonly number[]): number[][] {
  const strides = shape.map((_, at) => sizeFromShape(shape.slice(at + 1)));
  const count = sizeFromShape(rowAxes.map((at) => shape[at]));
  const share = (count * shape[axis]) / values.length;
  const rows = Array.from({ length: count }, () => new Array<number>(steps).fill(0));
  values.forEach((value, flat) => {
    const position = (at: number): number => Math.floor(flat / strides[at]) % shape[at];
    const [row, step] = [rowAxes.reduce((sum, at) => sum * shape[at] + position(at), 0), position(axis)];
    if (step < steps) rows[row][step] += share * value;
  });
  return rows;
}

/** A longer axis holds more than the video, as when a model joins the video and the query. */
const assumption = (size: number, steps: number): string =>
  size > steps ? ` The first ${steps} of its ${size} positions are taken to be the video.` : '';

/** A module's output, with one row for each channel. */
export function outputRows(output: HostArray, axes: readonly number[], steps: number): Rows {
  const [axis] = axes;
  const others = [...output.shape.keys()].filter((at) => at !== axis);
  const rows = rowsAlong(output, axis, steps, others);
  const note = `Output [${output.shape.join(', ')}]${rows.length > 1 ? ', with a row for each channel' : ''}.`;
  return { rows, note: note + assumption(output.shape[axis], steps) };
}

/** `[B, heads, queries, keys]` weights, averaged over the heads. The keys run along the video if they can. */
export function attentionRows(weights: HostArray, axes: readonly number[], steps: number): Rows {
  const [B, heads] = weights.shape;
  const axis = axes[axes.length - 1];
  const queryName = axes.includes(2) ? 'position that attends' : 'query vector';
  // One video is one row of a batch. More rows are groups within it, such as the spans of F2G's pool.
  const [rowAxis, rowName] = B > 1 && axis > 0 ? [0, 'span or group'] : axis === 3 ? [2, queryName] : [3, 'key'];
  const rows = rowsAlong(weights, axis, steps, [rowAxis]);
  const parts = [heads > 1 && `the mean of ${heads} heads`, rows.length > 1 && `with a row for each ${rowName}`];
  const note = `${['Attention', ...parts].filter(Boolean).join(', ')}.`;
  return { rows, note: note + assumption(weights.shape[axis], steps) };
}
