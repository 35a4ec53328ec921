import { iou, type Span } from './span.js';

const LEAF_SIZE = 8;

/** A node of a k-d tree over spans, as points `(start, end)`. */
interface Node {
  /** The least start and the least end below the node. */
  readonly low: Span;
  readonly high: Span;
  /** A leaf's spans, by their place in the list. */
  readonly members: readonly number[];
  readonly children: readonly Node[];
}

function build(spans: readonly Span[], members: number[]): Node {
  const low = { start: Infinity, end: Infinity };
  const high = { start: -Infinity, end: -Infinity };
  for (const i of members) {
    low.start = Math.min(low.start, spans[i].start);
    low.end = Math.min(low.end, spans[i].end);
    high.start = Math.max(high.start, spans[i].start);
    high.end = Math.max(high.end, spans[i].end);
  }
  if (members.length <= LEAF_SIZE) return { low, high, members, children: [] };
  const edge = high.start - low.start > high.end - low.end ? 'start' : 'end';
  members.sort((a, b) => spans[a][edge] - spans[b][edge]);
  const halves = [members.slice(0, members.length >> 1), members.slice(members.length >> 1)];
  return { low, high, members: [], children: halves.map((half) => build(spans, half)) };
}

/** No span below a node has a higher IoU with `span`, since IoU falls as either end moves away. */
function bound({ low, high }: Node, span: Span): number {
  const start = Math.min(Math.max(span.start, low.start), high.start);
  const end = Math.min(Math.max(span.end, low.end), high.end);
  return iou(span, { start, end });
}

/**
 * Indexes spans, so that a search need not look at them all.
 *
 * @returns A search for the `count` spans with the highest IoU above 0. It gives their places in `spans`, best first.
 */
export function indexSpans(spans: readonly Span[]): (span: Span, count: number) => number[] {
  const root = build(spans, [...spans.keys()]);
  return (span, count) => {
    const best: { at: number; overlap: number }[] = [];
    const toBeat = (): number => best[count - 1]?.overlap ?? 0;
    const visit = (node: Node): void => {
      if (bound(node, span) <= toBeat()) return;
      for (const at of node.members) {
        const overlap = iou(span, spans[at]);
        if (overlap <= toBeat()) continue;
        best.splice(best.findLastIndex((other) => other.overlap >= overlap) + 1, 0, { at, overlap });
        if (best.length > count) best.pop();
      }
      if (node.children.length === 0) return;
      const [left, right] = node.children;
      (bound(left, span) >= bound(right, span) ? [left, right] : [right, left]).forEach(visit);
    };
    visit(root);
    return best.map(({ at }) => at);
  };
}
