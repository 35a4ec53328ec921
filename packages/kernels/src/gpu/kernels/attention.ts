// Attention in memory that is linear in the length. A thread keeps one query in registers and passes over the keys with
// a running softmax. Its neighbours read the same key at the same time, so one fetch serves them all. The backward pass
// computes the weights again, from each query's largest score and total.
import type { FusedKernels } from '@vtg/core/internal';
import type { Tensor } from '../../runtime/launch.js';
import type { GpuFused, GpuLauncher } from '../launcher.js';
import { elementwise } from './elementwise.js';
import { HeadVectors } from './head-vectors.js';
import { drawNumbers, isReal, KEPT_SHARE, maskBits } from './snippets.js';

type Inputs = Record<'query' | 'key' | 'value', Tensor>;
type Attrs = FusedKernels['VtgAttention']['attrs'];

/** With fewer queries than this, as in decoding, threads also share each query's keys, and take at least so many. */
const [BUSY_THREADS, LEAST_KEYS] = [4096, 16];

/** The most shares of a query's keys. */
const MOST_SHARES = 256;

/** Up to this many channels of a key and a value, one thread has the registers for the gradients of both. */
const NARROW = 64;

/**
 * A score stays unscaled until the largest is taken from it. That difference is then exact, so the backward pass finds the
 * same weights however large the scale is.
 */
const WEIGHTS = `
fn weightOf(product: f32, top: f32) -> f32 { return exp((p.direction * product - top) * p.sharpness); }
fn queryHeadOf(b: u32, h: u32, t: u32) -> u32 { return (b * p.queries + t) * p.heads + h; }
fn keyHeadOf(b: u32, h: u32, s: u32) -> u32 { return (b * p.keys + s) * (p.heads / p.sharers) + h / p.sharers; }
// The number of keys that query t may see, if attention is causal.
fn keysFor(t: u32) -> u32 { return select(p.keys, max(t + 1 + p.keys, p.queries) - p.queries, p.causal == 1); }`;

/** What all the programs share. A `row` numbers the queries by batch, head and step. */
function layOut({ query, key, value }: Inputs, attrs: Attrs) {
  const { heads, keyHeads = heads, scale, causal, attentionMask, draw } = attrs;
  const [[batch, queries, width], [, keys, valueWidth]] = [query.shape, value.shape];
  const [D, E] = [new HeadVectors(width / heads), new HeadVectors(valueWidth / keyHeads)];
  const mask = maskBits(attrs.mask);
  const runs = attentionMask && Uint32Array.from(attentionMask.flatMap(({ first, last }) => [first, last + 1]));
  const drawn = draw && drawNumbers(draw);
  return {
    D,
    E,
    batch,
    rows: batch * heads * queries,
    inputs: { query: D.operand(query), key: D.operand(key), value: E.operand(value), mask, runs },
    sizes: { heads, sharers: heads / keyHeads, queries, keys, causal: Number(Boolean(causal)), ...drawn?.sizes },
    floats: { direction: scale < 0 ? -1 : 1, sharpness: Math.abs(scale), scale, ...drawn?.floats },
    declarations: `${WEIGHTS} ${isReal(mask)} ${D.reader('query')} ${D.reader('key')} ${E.reader('value')}
      ${draw ? KEPT_SHARE : 'fn keptShare(at: u32) -> f32 { return 1; }'}
      fn runOf(s: u32) -> vec2u { return ${runs ? 'vec2u(runs[2 * s], runs[2 * s + 1])' : 'vec2u(0, p.queries)'}; }
      fn sees(b: u32, t: u32, s: u32) -> bool { return isReal(b * p.keys + s) && t >= runOf(s).x && t < runOf(s).y; }`,
  };
}

type Layout = ReturnType<typeof layOut>;

const QUERY_OF_THREAD = `
  let row = i % p.rows;
  let t = row % p.queries;
  let h = row / p.queries % p.heads;
  let b = row / p.queries / p.heads;
  let mine = queryHeadOf(b, h, t);`;

/** For each share of the keys: the result, and each query's largest score and total, in the order of its heads. */
function attend(launcher: GpuLauncher, layout: Layout, shape: number[], shares: number): Tensor[] {
  const { D, E, rows, inputs, sizes, floats, declarations } = layout;
  const out = launcher.allocate(shares > 1 ? [shares, ...shape] : shape);
  const statistics = launcher.allocate([shares * rows, 2]);
  launcher.run({
    name: 'attention',
    outputs: { out: E.operand(out), statistics: { memory: statistics, type: 'vec2f' } },
    inputs,
    sizes: { ...sizes, rows, shares, shareKeys: Math.ceil(sizes.keys / shares) },
    floats,
    count: rows * shares * E.chunks,
    declarations,
    body: `${QUERY_OF_THREAD}
      let share = i / p.rows % p.shares;
      let chunk = ${E.chunks > 1 ? 'i / p.rows / p.shares' : '0u'};
      ${D.hold('query', 'mine')}
      ${E.start('mixed')}
      var top = -1e38;
      var total = 0.0;
      let end = min(keysFor(t), (share + 1) * p.shareKeys);
      for (var s = share * p.shareKeys; s < end; s++) {
        if (!sees(b, t, s)) { continue; }
        let theirs = keyHeadOf(b, h, s);
        ${D.dot('product', 'query', 'key', 'theirs')}
        if (p.direction * product > top) {
          let fade = exp((top - p.direction * product) * p.sharpness);
          total *= fade;
          ${E.each('mixed[c] *= fade;')}
          top = p.direction * product;
        }
        let weight = weightOf(product, top);
        total += weight;
        let kept = weight * keptShare(row * p.keys + s);
        ${E.add('mixed', 'kept', 'value', 'theirs')}
      }
      let place = share * p.rows + mine;
      ${E.store('out', 'place', 'mixed', 'select(1 / total, 0.0, total == 0)')}
      if (chunk == 0) { statistics[place] = vec2f(top, total); }`,
  });
  return [out, statistics];
}

function joinShares(launcher: GpuLauncher, layout: Layout, shape: number[], [parts, statistics]: Tensor[]): Tensor {
  return elementwise(launcher, shape, {
    name: 'attention over shares',
    inputs: { parts, statistics: { memory: statistics, type: 'vec2f' } },
    sizes: { rows: layout.rows, width: layout.E.width, shares: parts.shape[0] },
    floats: { sharpness: layout.floats.sharpness },
    body: `
      var top = -1e38;
      for (var share = 0u; share < p.shares; share++) { top = max(top, statistics[share * p.rows + i / p.width].x); }
      var sum = 0.0;
      var total = 0.0;
      for (var share = 0u; share < p.shares; share++) {
        let found = statistics[share * p.rows + i / p.width];
        let weight = found.y * exp((found.x - top) * p.sharpness);
        total += weight;
        sum += weight * parts[share * p.count + i];
      }
      out[i] = select(sum / total, 0.0, total == 0);`,
  });
}

/** For each head of each query: its largest score, the inverse of its total, and the product of `dy` with its result. */
function summarize(launcher: GpuLauncher, { E, rows }: Layout, dy: Tensor, [result, statistics]: Tensor[]) {
  const summary = { memory: launcher.allocate([rows, 4]), type: 'vec4f' };
  launcher.run({
    name: 'attention summary',
    outputs: { summary },
    inputs: { dy: E.operand(dy), result: E.operand(result), statistics: { memory: statistics, type: 'vec2f' } },
    count: rows,
    declarations: E.reader('dy') + E.reader('result'),
    body: `
      ${E.hold('dy', 'i')}
      ${E.dot('expected', 'dy', 'result', 'i')}
      let found = statistics[i];
      summary[i] = vec4f(found.x, select(1 / found.y, 0.0, found.y == 0), expected, 0);`,
  });
  return summary;
}

function differentiate(
  launcher: GpuLauncher,
  saved: Inputs & { dy: Tensor; outputs: Tensor[] },
  attrs: Attrs,
): Tensor[] {
  const layout = layOut(saved, attrs);
  const { D, E, batch, rows, sizes, floats } = layout;
  const [dQuery, dKey, dValue] = [saved.query, saved.key, saved.value].map(({ shape }) => launcher.allocate(shape));
  const shared = {
    inputs: {
      ...layout.inputs,
      dy: E.operand(saved.dy),
      summary: summarize(launcher, layout, saved.dy, saved.outputs),
    },
    floats,
    declarations: layout.declarations + E.reader('dy'),
  };
  launcher.run({
    ...shared,
    name: 'attention query gradient',
    outputs: { dQuery: D.operand(dQuery) },
    sizes: { ...sizes, rows },
    count: rows * D.chunks,
    body: `${QUERY_OF_THREAD}
      let chunk = ${D.chunks > 1 ? 'i / p.rows' : '0u'};
      let found = summary[mine];
      ${D.hold('query', 'mine')} ${E.hold('dy', 'mine')} ${D.start('sum')}
      for (var s = 0u; s < keysFor(t); s++) {
        if (!sees(b, t, s)) { continue; }
        let theirs = keyHeadOf(b, h, s);
        ${D.dot('product', 'query', 'key', 'theirs')}
        ${E.dot('dWeight', 'dy', 'value', 'theirs')}
        let dScore = weightOf(product, found.x) * found.y * (dWeight * keptShare(row * p.keys + s) - found.z);
        ${D.add('sum', 'dScore', 'key', 'theirs')}
      }
      ${D.store('dQuery', 'mine', 'sum', 'p.scale')}`,
  });

  // Here a thread keeps one key, and passes over the queries that see it.
  const keyRows = (batch * sizes.keys * sizes.heads) / sizes.sharers;
  function overKeys(ofKey: boolean, ofValue: boolean): void {
    const { chunks } = ofKey ? D : E;
    const forKey = (text: string): string => (ofKey ? text : '');
    const forValue = (text: string): string => (ofValue ? text : '');
    launcher.run({
      ...shared,
      name: 'attention key gradient',
      outputs: { dKey: ofKey ? D.operand(dKey) : undefined, dValue: ofValue ? E.operand(dValue) : undefined },
      sizes: { ...sizes, rows: keyRows },
      count: keyRows * chunks,
      body: `
        let chunk = ${chunks > 1 ? 'i / p.rows' : '0u'};
        let s = i % p.keys;
        let firstHead = i % p.rows / p.keys * p.sharers % p.heads;
        let b = i % p.rows / p.keys * p.sharers / p.heads;
        let mine = keyHeadOf(b, firstHead, s);
        ${D.hold('key', 'mine')}
        ${forKey(E.hold('value', 'mine') + D.start('keySum'))}
        ${forValue(E.start('valueSum'))}
        for (var h = firstHead; h < firstHead + p.sharers; h++) {
          for (var t = 0u; t < p.queries; t++) {
            if (s >= keysFor(t) || !sees(b, t, s)) { continue; }
            let theirs = queryHeadOf(b, h, t);
            let found = summary[theirs];
            ${D.dot('product', 'key', 'query', 'theirs')}
            let weight = weightOf(product, found.x) * found.y;
            let kept = keptShare(((b * p.heads + h) * p.queries + t) * p.keys + s);
            ${forKey(`${E.dot('dWeight', 'value', 'dy', 'theirs')}
              let dScore = weight * (dWeight * kept - found.z);
              ${D.add('keySum', 'dScore', 'query', 'theirs')}`)}
            ${forValue(E.add('valueSum', '(weight * kept)', 'dy', 'theirs'))}
          }
        }
        ${forKey(D.store('dKey', 'mine', 'keySum', 'p.scale'))}
        ${forValue(E.store('dValue', 'mine', 'valueSum', '1'))}`,
    });
  }
  // With runs, both would need a ninth buffer.
  if (D.width + E.width <= NARROW && !attrs.attentionMask) overKeys(true, true);
  else for (const ofKey of [true, false]) overKeys(ofKey, !ofKey);
  return [dQuery, dKey, dValue];
}

export const attention: GpuFused<'VtgAttention'> = {
  name: 'VtgAttention',
  forward(launcher, tensors, attrs) {
    const layout = layOut(tensors, attrs);
    const { E, batch, rows, sizes } = layout;
    const shape = [batch, sizes.queries, sizes.heads * E.width];
    const shares = Math.floor(Math.min(BUSY_THREADS / rows, sizes.keys / LEAST_KEYS, MOST_SHARES));
    if (attrs.needsGradient || !(shares > 1)) return attend(launcher, layout, shape, 1);
    return [joinShares(launcher, layout, shape, attend(launcher, layout, shape, shares))];
  },
  backward: (launcher, saved, attrs) => ({ 'query key value': () => differentiate(launcher, saved, attrs) }),
};
