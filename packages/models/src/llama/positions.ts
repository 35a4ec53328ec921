import * as tf from '@tensorflow/tfjs';
import { ropeTable, tidy } from '@vtg/core';
import type { LlamaConfig } from './config.js';
import type { PlacedVideo } from './placed-video.js';
import { ropeScalingOf } from './rope-scaling.js';

/** Where a token stands in its frame, and how far the position moves on after it. */
interface Cell {
  readonly row: number;
  readonly column: number;
  readonly advance: number;
}

const TEXT: Cell = { row: 0, column: 0, advance: 1 };

/** In Qwen3-VL, a frame's tokens share one time. The text after it goes on past its longer side. */
function cellsOf(videos: readonly PlacedVideo[]): Map<number, Cell> {
  const cells = new Map<number, Cell>();
  for (const { tokens, starts } of videos) {
    const [rows, columns] = tokens.grid;
    for (let at = 0; at < rows * columns; at++) {
      const advance = at === rows * columns - 1 ? Math.max(rows, columns) : 0;
      const cell = { row: Math.floor(at / columns), column: at % columns, advance };
      for (const start of starts) cells.set(start + at, cell);
    }
  }
  return cells;
}

/** Interleaved M-RoPE: the pairs of channels take time (0), row (1) and column (2) in turn, and the spare ones time. */
const axisOf = (pair: number, section: readonly number[]): number => (pair < 3 * section[pair % 3] ? pair % 3 : 0);

/**
 * The angles of a pass, `[N, 2, head_dim / 2]`, and the position of a token that would follow its last.
 *
 * @param parents - For each token the one before it in its sequence, or -1.
 * @param first - The position at which each sequence starts.
 */
export function rotaryPositions(
  { head_dim, rope_theta, rope_scaling, mrope_section }: LlamaConfig,
  parents: readonly number[],
  videos: readonly PlacedVideo[],
  first: number,
): { ropeTable: tf.Tensor3D; nextPosition: number } {
  const cells = cellsOf(mrope_section ? videos : []);
  const cellOf = (token: number): Cell => cells.get(token) ?? TEXT;
  const times: number[] = [];
  const after = (token: number): number => (token < 0 ? first : times[token] + cellOf(token).advance);
  for (const parent of parents) times.push(after(parent));
  const nextPosition = after(parents.length - 1);

  const scaling = rope_scaling && ropeScalingOf(rope_scaling, head_dim, rope_theta);
  const tableOf = (positions: readonly number[]): tf.Tensor3D => ropeTable(positions, head_dim, rope_theta, scaling);
  if (!mrope_section || cells.size === 0) return { ropeTable: tableOf(times), nextPosition };

  const axes = [times, ...(['row', 'column'] as const).map((axis) => times.map((time, at) => time + cellOf(at)[axis]))];
  const pairsOn = (axis: number): number[] =>
    Array.from({ length: head_dim / 2 }, (_, pair) => Number(axisOf(pair, mrope_section) === axis));
  const mixed = tidy(() => tf.addN(axes.map((each, axis) => tf.mul<tf.Tensor3D>(tableOf(each), pairsOn(axis)))));
  return { ropeTable: mixed, nextPosition };
}
