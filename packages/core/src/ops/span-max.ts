import * as tf from '@tensorflow/tfjs';
import type { StepSpan } from '../spans/time-base.js';
import { expectShapes } from './expect.js';
import { runFused } from './fused.js';
import { linear } from './linear.js';
import { Mask } from './mask.js';
import type { Sequence } from './sequence.js';
import { hide } from './softmax.js';

/** For each row and span, whether the span holds a real step. */
function spanMask(mask: Mask, spans: readonly StepSpan[]): Mask {
  return Mask.from(
    mask.lengths.map((_, row) => {
      const realBefore = [0];
      for (let step = 0; step < mask.shape[1]; step++)
        realBefore.push(realBefore[step] + Number(mask.isReal(row, step)));
      return spans.map(({ first, last }) => realBefore[last + 1] > realBefore[first]);
    }),
  );
}

/** The maxima of all runs of 1, 2, 4, ... steps are tabulated. Any span is covered by two runs of one length. */
function portableSpanMax({ values, mask }: Sequence, spans: readonly StepSpan[], real: Mask): tf.Tensor3D {
  const [B, T, D] = values.shape;
  const levelOf = ({ first, last }: StepSpan): number => 31 - Math.clz32(last - first + 1);
  const top = spans.reduce((most, span) => Math.max(most, levelOf(span)), 0);
  const runs = [hide(tf.transpose(values, [0, 2, 1]), tf.reshape(mask.toTensor(), [B, 1, T]))]; // [B, D, T]
  const offsets = [0, T];
  for (let level = 1; level <= top; level++) {
    const count = T - 2 ** level + 1;
    const [early, late] = [0, 2 ** (level - 1)].map((from) => tf.slice(runs[level - 1], [0, 0, from], [B, D, count]));
    runs.push(tf.maximum(early, late));
    offsets.push(offsets[level] + count);
  }
  const table = tf.concat(runs, 2);
  const width = table.shape[2];
  const pick = (startOf: (span: StepSpan) => number): tf.Tensor3D => {
    const flags = new Float32Array(spans.length * width);
    spans.forEach((span, at) => {
      if (span.first <= span.last) flags[at * width + offsets[levelOf(span)] + startOf(span)] = 1;
    });
    return linear(table, tf.tensor2d(flags, [spans.length, width]));
  };
  const [early, late] = [pick((span) => span.first), pick((span) => span.last + 1 - 2 ** levelOf(span))];
  return tf.mul(tf.transpose(tf.maximum(early, late), [0, 2, 1]), tf.expandDims(real.toTensor(), 2));
}

/**
 * Each channel's maximum over the real steps of each span. On a tie the first step gets the gradient.
 *
 * @param x - `[B, T, D]`.
 * @param spans - `N` runs of steps, the same for every row. One with `last = first - 1` is empty.
 * @returns `[B, N, D]`. A span with no real step is masked, and its values are zero.
 */
export function spanMax(x: Sequence, spans: readonly StepSpan[]): Sequence {
  const { T } = expectShapes('spanMax', { x: [x, 'B T D'] });
  if (spans.length === 0) throw new RangeError('spanMax: there are no spans.');
  const wrong = spans.find(
    ({ first, last }) =>
      !(Number.isInteger(first) && Number.isInteger(last) && first >= 0 && first <= last + 1 && last < T),
  );
  if (wrong) throw new RangeError(`spanMax: steps ${wrong.first} to ${wrong.last} are not a run within ${T} steps.`);
  const mask = spanMask(x.mask, spans);
  const [values, ...forGradient] = runFused('VtgSpanMax', { x: x.values }, { mask: x.mask, spans }, () => [
    portableSpanMax(x, spans, mask),
  ]);
  tf.dispose(forGradient);
  return { values, mask };
}
