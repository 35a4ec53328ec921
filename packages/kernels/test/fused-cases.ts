import * as tf from '@tensorflow/tfjs';
import * as vtg from '@vtg/core';
import { writeRows } from '@vtg/core/internal';
import fc from 'fast-check';
import { test } from 'vitest';
import { maskKind, maskOf, upTo } from './agreement.js';

/** The tests that hold a backend's fused kernels to their portable forms. */
export function testFusedKernels({ expectAgreement, forAll }) {
  const linear = ([x, weight, bias]) => vtg.linear(x, weight, bias);

  test('linear', () =>
    forAll({ B: upTo(3), T: upTo(15), In: upTo(70), Out: upTo(70), bias: fc.boolean() }, ({ B, T, In, Out, bias }) => ({
      runs: ['VtgLinear'],
      shapes: [[B, T, In], [Out, In], bias ? [Out] : undefined],
      op: linear,
    })));

  test.each([
    [1, 1, 1],
    [5, 517, 3],
    [517, 3, 5],
    [3, 5, 517],
    [25, 257, 259],
    [1, 333, 307],
    [7, 333, 307],
    [12, 50_001, 2],
    [13, 333, 307],
  ])('linear across the edges of its blocks: %i x %i x %i', (T, In, Out) =>
    expectAgreement({ runs: ['VtgLinear'], shapes: [[T, In], [Out, In], [Out]], op: linear, seed: T }),
  );

  test.each(['relu', 'gelu', 'geluTanh', 'sigmoid', 'silu', 'tanh'])('%s', (name) =>
    forAll({ N: upTo(100), scale: fc.constantFrom(0.05, 1, 4, 200) }, ({ N, scale }) => ({
      runs: ['VtgActivation'],
      shapes: [[N]],
      scale,
      tolerance: 1e-5,
      op: ([x]) => vtg.activate(x, name),
    })),
  );

  test('dropout, alone and onto a residual', () =>
    forAll({ T: upTo(5), D: upTo(50), rate: fc.constantFrom(1e-9, 0.1, 0.5, 0.99) }, ({ T, D, rate }) => ({
      runs: ['VtgDropout'],
      shapes: [
        [T, D],
        [T, D],
      ],
      op: ([x, residual], ctx) => [vtg.dropout(x, rate, ctx), vtg.addDropout(residual, x, rate, ctx)],
    })));

  test('layer norm', () =>
    forAll({ T: upTo(200), D: upTo(40), shift: fc.constantFrom(0, 10) }, ({ T, D, shift }) => ({
      runs: ['VtgLayerNorm'],
      shapes: [[T, D], [D], [D]],
      op: ([x, weight, bias]) => vtg.layerNorm(tf.add(x, shift), weight, bias, 0.1),
    })));

  test.each(['softmax', 'logSoftmax'])('%s', (name) =>
    forAll(
      { B: upTo(3), T: upTo(4), N: upTo(40), kind: maskKind, scale: fc.constantFrom(1, 40) },
      ({ B, T, N, kind, scale, seed }) => ({
        runs: ['VtgSoftmax'],
        shapes: [[B, T, N]],
        scale,
        op: ([x]) => vtg[name](x, maskOf(kind, B, N, seed)),
      }),
    ),
  );

  test('cross-entropy', () =>
    forAll(
      { B: upTo(9), N: upTo(40), kind: maskKind, scale: fc.constantFrom(1, 40) },
      ({ B, N, kind, scale, seed }) => {
        const labels = Array.from({ length: B }, (_, row) => (seed + 7 * row) % N);
        const flags = maskOf(kind, B, N, seed).toArray();
        const mask = vtg.Mask.from(flags.map((row, at) => row.with(labels[at], true)));
        return {
          runs: ['VtgCrossEntropy'],
          shapes: [[B, N]],
          scale,
          op: ([logits]) => vtg.crossEntropy(logits, labels, mask),
        };
      },
    ));

  test('attention', () => {
    const sizes = { B: upTo(2), heads: upTo(3), T: upTo(70), S: upTo(140), D: upTo(35), E: upTo(35) };
    const options = { kind: maskKind, causal: fc.boolean(), dropout: fc.constantFrom(0, 0.3) };
    return forAll(
      { ...sizes, ...options },
      ({ B, heads, T, S, D, E, kind, causal, dropout, seed }) => ({
        runs: ['VtgAttention'],
        shapes: [
          [B, T, heads * D],
          [B, S, heads * D],
          [B, S, heads * E],
        ],
        op: ([query, key, value], ctx) =>
          vtg.attention({ query, key, value, heads, causal, dropout, keyMask: maskOf(kind, B, S, seed) }, ctx),
      }),
      40,
    );
  });

  test.each([
    ['one query', fc.constant(1)],
    ['many queries', upTo(40, 2)],
  ])('grouped-query attention with %s', (_, T) =>
    forAll(
      { B: upTo(2), keyHeads: upTo(3), group: upTo(3), T, S: upTo(70), D: upTo(20), E: upTo(70), kind: maskKind },
      ({ B, keyHeads, group, T, S, D, E, kind, seed }) => ({
        runs: ['VtgAttention'],
        shapes: [
          [B, T, keyHeads * group * D],
          [B, S, keyHeads * D],
          [B, S, keyHeads * E],
        ],
        op: ([query, key, value]) =>
          vtg.attention({ query, key, value, heads: keyHeads * group, keyHeads, keyMask: maskOf(kind, B, S, seed) }),
      }),
      10,
    ),
  );

  test.each([30, -30, 0])('attention with a scale of %i', (scale) =>
    expectAgreement({
      runs: ['VtgAttention'],
      shapes: [
        [1, 3, 2],
        [1, 150, 2],
        [1, 150, 2],
      ],
      op: ([query, key, value]) => vtg.attention({ query, key, value, scale }),
      tolerance: 1e-3,
      seed: 1,
    }),
  );

  test('the gradient of a lone query is right where one key takes all its weight', () =>
    expectAgreement({
      runs: ['VtgAttention'],
      shapes: [
        [3, 1, 48],
        [3, 9, 48],
        [3, 9, 5],
      ],
      op: ([query, key, value]) =>
        vtg.attention({ query: vtg.stopGradient(query), key: vtg.stopGradient(key), value, scale: 1e5 }),
      seed: 1,
    }));

  test('attention over more keys than the kept scratch memory holds', () =>
    expectAgreement({
      runs: ['VtgAttention'],
      shapes: [
        [1, 2, 8],
        [1, 20_000, 8],
        [1, 20_000, 8],
      ],
      op: ([query, key, value]) => vtg.attention({ query, key, value }),
      seed: 1,
    }));

  test('depthwise convolution', () =>
    forAll(
      { B: upTo(3), T: upTo(12), D: upTo(40), K: upTo(8), dilation: upTo(3), kind: maskKind, bias: fc.boolean() },
      ({ B, T, D, K, dilation, kind, bias, seed }) => ({
        runs: ['VtgDepthwiseConv1d'],
        shapes: [[B, T, D], [D, 1, K], bias ? [D] : undefined],
        op: ([values, weight, bias]) =>
          vtg.depthwiseConv1d({ values, mask: maskOf(kind, B, T, seed) }, weight, bias, dilation).values,
      }),
    ));

  test('LSTM', () =>
    forAll(
      { B: upTo(19), T: upTo(6), H: upTo(35), kind: maskKind, reverse: fc.boolean() },
      ({ B, T, H, kind, reverse, seed }) => ({
        runs: ['VtgLstm'],
        shapes: [[B, T, 3], [4 * H, 3], [4 * H, H], [4 * H]],
        scale: 0.5,
        op: ([values, input, hidden, bias]) =>
          vtg.lstm({ values, mask: maskOf(kind, B, T, seed) }, { input, hidden, bias }, reverse).values,
      }),
    ));

  test('the maximum over spans, with ties', () =>
    forAll(
      {
        B: upTo(5),
        T: upTo(20),
        D: upTo(40),
        kind: maskKind,
        edges: fc.array(fc.tuple(fc.nat(), fc.nat()), { minLength: 1 }),
      },
      ({ B, T, D, kind, edges, seed }) => ({
        runs: ['VtgSpanMax'],
        shapes: [[B, T, D]],
        op([x]) {
          const steps = Array.from({ length: T }, (_, step) => step);
          const lists = [
            edges
              .map((pair) => pair.map((edge) => edge % (T + 1)))
              .map(([a, b]) => ({ first: Math.min(a, b), last: Math.max(a, b) - 1 })),
            steps.map((step) => ({ first: 0, last: step - 1 })),
            steps.map((step) => ({ first: step + 1, last: T - 1 })),
          ];
          const rounded = tf.add(tf.sub(x, vtg.stopGradient(x)), vtg.stopGradient(x, tf.floor));
          return lists.map((spans) => vtg.spanMax({ values: rounded, mask: maskOf(kind, B, T, seed) }, spans).values);
        },
      }),
    ));

  test('the characteristic function', () =>
    forAll(
      { N: upTo(40), M: upTo(40), knots: upTo(20), scale: fc.constantFrom(0.01, 1, 10) },
      ({ N, M, knots, scale }) => ({
        runs: ['VtgCharacteristic'],
        shapes: [[N, M]],
        scale,
        op: ([x]) => vtg.characteristicFunction(x, knots, 0.3),
      }),
    ));

  test('RMS norm, the gated SiLU and rotary positions', () =>
    forAll({ N: upTo(100), heads: upTo(3), half: upTo(20) }, ({ N, heads, half }) => ({
      runs: ['VtgRmsNorm', 'VtgGatedSilu', 'VtgRotary'],
      shapes: [[N, 2 * heads * half], [N, 2 * heads * half], [2 * heads * half]],
      op: ([x, gate, weight]) => [
        vtg.rmsNorm(x, weight, 0.1),
        vtg.gatedSilu(gate, x),
        vtg.rope(
          x,
          vtg.ropeTable(
            Array.from({ length: N }, (_, at) => 3 * at),
            2 * half,
          ),
        ),
      ],
    })));

  test('attention with a run of queries for each key', () =>
    forAll(
      { B: upTo(2), T: upTo(80), S: upTo(150), reach: upTo(40), kind: maskKind },
      ({ B, T, S, reach, kind, seed }) => {
        const firsts = Array.from({ length: S }, (_, key) => Math.floor((key * T) / S));
        const attentionMask = firsts.map((first, key) => ({
          first,
          last: Math.min(first + ((key * seed) % reach), T - 1),
        }));
        return {
          runs: ['VtgAttention'],
          shapes: [
            [B, T, 6],
            [B, S, 6],
            [B, S, 4],
          ],
          op: ([query, key, value]) =>
            vtg.attention({ query, key, value, heads: 2, attentionMask, keyMask: maskOf(kind, B, S, seed) }),
        };
      },
    ));

  test('writing rows into a buffer', () =>
    forAll({ before: upTo(40, 0), N: upTo(40), after: upTo(40, 0), D: upTo(70) }, ({ before, N, after, D }) => ({
      shapes: [
        [before + N + after, D],
        [N, D],
      ],
      runs: ['VtgWriteRows'],
      differentiate: false,
      op([start, rows]) {
        const buffer = tf.variable(tf.mul(start, 1));
        writeRows(buffer, rows, before);
        const result = tf.clone(buffer);
        buffer.dispose();
        return result;
      },
    })));

  test('embedding', () =>
    forAll({ V: upTo(9), D: upTo(40), ids: fc.array(fc.nat(), { minLength: 1 }) }, ({ V, D, ids }) => ({
      runs: ['VtgEmbedding'],
      shapes: [[V, D]],
      op: ([table]) =>
        vtg.embedding(
          table,
          ids.map((id) => id % V),
        ),
    })));
}
