import type { StepSpan } from '@vtg/core';
import type { FusedKernels } from '@vtg/core/internal';
import { axesOf, type Operand, type Tensor, wholeNumber } from '../runtime/launch.js';
import { drawNumbers, type Fused, indexOperand, maskOperand } from './definition.js';

/** What both passes share. Each shape comes with its size. */
interface Layout {
  readonly inputs: Operand[];
  readonly numbers: number[];
  readonly work: number;
  readonly result: [number[], number];
  readonly statistics: [number[], number];
}

/** Each run's first query, and the one after its last. `flatMap` would take longer than the kernel does for a few queries. */
function edgesOf(runs: readonly StepSpan[]): number[] {
  const edges: number[] = [];
  for (const { first, last } of runs) edges.push(first, last + 1);
  return edges;
}

function layOut(
  { query, key, value }: Record<'query' | 'key' | 'value', Tensor>,
  { mask, heads, keyHeads = heads, scale, causal, attentionMask, draw }: FusedKernels['VtgAttention']['attrs'],
): Layout {
  const [B, T, D] = axesOf('The query', query, 3);
  const [, S, valueWidth] = axesOf('The value', value, 3);
  wholeNumber('The number of heads', heads, 1);
  const group = wholeNumber(
    'The number of heads to a key head',
    heads / wholeNumber('The number of key heads', keyHeads, 1),
    1,
  );
  const E = group * valueWidth;
  const dims = [D, E].map((width) => wholeNumber("A head's width", width / heads, 1, 2 ** 20));
  const runs: Operand = attentionMask ? indexOperand(edgesOf(attentionMask), 2 * S, T + 1) : [undefined, 0];
  return {
    inputs: [
      [query, B * T * D],
      [key, (B * S * D) / group],
      [value, B * S * valueWidth],
      maskOperand(mask, B * S),
      runs,
    ],
    numbers: [B, heads, T, S, keyHeads, ...dims, Number(Boolean(causal)), scale, ...drawNumbers(draw)],
    work: B * T * (S + 16) * (heads + (D + E) / 16),
    result: [[B, T, E], B * T * E],
    statistics: [[B, heads, 2, T], B * heads * 2 * T],
  };
}

export const attention: Fused<'VtgAttention'> = {
  name: 'VtgAttention',
  forward(launcher, tensors, attrs) {
    const { inputs, numbers, work, result, statistics } = layOut(tensors, attrs);
    if (!attrs.needsGradient && !attrs.draw && result[0][1] === 1) {
      const out = launcher.allocate(result[0]);
      launcher.run('attention_alone', work, [[out, result[1]], ...inputs], numbers);
      return [out];
    }
    const outputs = [result, statistics].map(([shape, size]) => [launcher.allocate(shape), size] as const);
    launcher.run('attention', work, [...outputs, ...inputs], numbers);
    return outputs.map(([tensor]) => tensor);
  },
  backward: (launcher, saved, attrs) => ({
    'query key value'() {
      const { dy, outputs, query, key, value } = saved;
      const { inputs, numbers, work, result, statistics } = layOut(saved, attrs);
      const gradients = [query, key, value].map(({ shape }) => launcher.allocate(shape));
      const operands: Operand[] = gradients.map((gradient, at) => [gradient, inputs[at][1]]);
      operands.push([dy, result[1]], [outputs[0], result[1]], [outputs[1], statistics[1]], ...inputs);
      launcher.run('attention_gradient', 3 * work, operands, numbers);
      return gradients;
    },
  }),
};
