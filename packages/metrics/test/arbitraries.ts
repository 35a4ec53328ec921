import fc from 'fast-check';
import type { Annotation, Moment, Prediction, Span } from '../src/index.js';

/** Whole seconds in a short video: ties and exact hits are common, and the arithmetic is exact. */
export const DURATION = 16;
const second = fc.integer({ min: 0, max: DURATION });

/** It may be reversed or empty. */
export const anySpan: fc.Arbitrary<Span> = fc.tuple(second, second).map(([start, end]) => ({ start, end }));
export const span: fc.Arbitrary<Span> = anySpan
  .filter(({ start, end }) => start !== end)
  .map(({ start, end }) => ({ start: Math.min(start, end), end: Math.max(start, end) }));

export const score = fc.integer({ min: 0, max: 4 }).map((quarters) => quarters / 4);
export const moment: fc.Arbitrary<Moment> = fc.tuple(span, score).map(([ends, score]) => ({ ...ends, score }));
export const threshold = fc.constantFrom(0, 0.1, 0.25, 0.3, 0.5, 0.7, 0.75, 1);
export const trueSpans = fc.array(span, { minLength: 1, maxLength: 4 });
export const retrieval = fc.record({ truth: trueSpans, moments: fc.array(moment, { maxLength: 13, size: 'max' }) });

export function some<Item>(item: fc.Arbitrary<Item>): fc.Arbitrary<Item[]> {
  return fc.array(item, { minLength: 1, maxLength: 6 });
}

/** A change of the clock: a shift and a scale that lose no bits. */
export const retiming = fc
  .tuple(fc.integer({ min: -50, max: 50 }), fc.constantFrom(0.25, 1, 3, 10))
  .map(([shift, scale]) => ({
    scale,
    move: <S extends Span>(one: S): S => ({ ...one, start: one.start * scale + shift, end: one.end * scale + shift }),
  }));

export const at = (start: number, end: number): Span => ({ start, end });
export const scored = (start: number, end: number, score = 1): Moment => ({ start, end, score });

/** Query `id`, alone in a video of 100 seconds unless `more` says otherwise. */
export function asked(id: number | string, spans: Span[], more: Partial<Annotation> = {}): Annotation {
  return { id, video: `v${id}`, query: `query ${id}`, duration: 100, spans, origin: `truth ${id}`, ...more };
}

export function answered(id: number | string, moments: Moment[], more: Partial<Prediction> = {}): Prediction {
  return { id, moments, ...more };
}
