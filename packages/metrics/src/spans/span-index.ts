import type { Span } from './span.js';

// A k-d tree over spans, as points (start, end). It lies in flat arrays, since a tree of objects soon leaves the
// processor's cache. Node `n` has the children `2n` and `2n + 1`, and its spans are a run of the reordered list.

const LEAF_SIZE = 8;

function overlapOf(start: number, end: number, otherStart: number, otherEnd: number): number {
  const shared = Math.min(end, otherEnd) - Math.max(start, otherStart);
  return shared > 0 ? shared / (Math.max(end, otherEnd) - Math.min(start, otherStart)) : 0;
}

/** Gives the spans' places in the tree's order, and for each node its least and highest start, then the same of its ends. */
function build(spans: readonly Span[]): { order: Int32Array; boxes: Float64Array } {
  const [starts, ends] = [Float64Array.from(spans, ({ start }) => start), Float64Array.from(spans, ({ end }) => end)];
  const order = Int32Array.from(spans.keys());
  const boxes = new Float64Array(4 * (Math.ceil((4 * spans.length) / LEAF_SIZE) + 2));
  const split = (node: number, from: number, to: number): void => {
    const members = order.subarray(from, to);
    const box = [starts, ends].flatMap((edges) => [
      members.reduce((least, at) => Math.min(least, edges[at]), Infinity),
      members.reduce((most, at) => Math.max(most, edges[at]), -Infinity),
    ]);
    boxes.set(box, 4 * node);
    if (to - from <= LEAF_SIZE) return;
    const edges = box[1] - box[0] > box[3] - box[2] ? starts : ends;
    members.sort((a, b) => edges[a] - edges[b]);
    const middle = (from + to) >> 1;
    split(2 * node, from, middle);
    split(2 * node + 1, middle, to);
  };
  split(1, 0, spans.length);
  return { order, boxes };
}

/**
 * Indexes spans, so that a search need not look at them all.
 *
 * @returns A search for the `count` spans with the highest IoU above 0. It gives their places in `spans`, best first.
 */
export function indexSpans(spans: readonly Span[]): (span: Span, count: number) => number[] {
  const { order, boxes } = build(spans);
  const starts = Float64Array.from(order, (at) => spans[at].start);
  const ends = Float64Array.from(order, (at) => spans[at].end);

  return ({ start, end }, count) => {
    const best: { at: number; overlap: number }[] = [];
    let toBeat = 0;
    /** No span below a node has a higher IoU, since IoU falls as either end moves away. */
    const bound = (node: number): number =>
      overlapOf(
        start,
        end,
        Math.min(Math.max(start, boxes[4 * node]), boxes[4 * node + 1]),
        Math.min(Math.max(end, boxes[4 * node + 2]), boxes[4 * node + 3]),
      );
    const visit = (node: number, from: number, to: number): void => {
      if (to - from > LEAF_SIZE) {
        const middle = (from + to) >> 1;
        const left = bound(2 * node);
        const right = bound(2 * node + 1);
        if (right > left && right > toBeat) visit(2 * node + 1, middle, to);
        if (left > toBeat) visit(2 * node, from, middle);
        if (right <= left && right > toBeat) visit(2 * node + 1, middle, to);
        return;
      }
      for (let i = from; i < to; i++) {
        const overlap = overlapOf(start, end, starts[i], ends[i]);
        if (overlap <= toBeat) continue;
        best.splice(best.findLastIndex((other) => other.overlap >= overlap) + 1, 0, { at: order[i], overlap });
        if (best.length > count) best.pop();
        toBeat = best[count - 1]?.overlap ?? 0;
      }
    };
    visit(1, 0, spans.length);
    return best.map(({ at }) => at);
  };
}
