import { expect, test } from 'vitest';
import { hasChanged, thumbnailOf } from '../src/finder/frame-change.js';

const frameOf = (size, colourAt) =>
  Uint8Array.from({ length: 3 * size * size }, (_, at) => {
    const pixel = Math.floor(at / 3);
    return colourAt(pixel % size, Math.floor(pixel / size))[at % 3];
  });
const grey = (level) => [level, level, level];
const differs = (size, before, after) =>
  hasChanged(thumbnailOf(frameOf(size, before), size), thumbnailOf(frameOf(size, after), size));

test.each([1, 2, 3, 7, 33])('at a size of %i, each pixel counts, and no change is none', (size) => {
  const black = () => grey(0);
  expect(differs(size, black, black)).toBe(false);
  for (let pixel = 0; pixel < size * size; pixel++)
    expect(differs(size, black, (x, y) => grey(y * size + x === pixel ? 255 : 0))).toBe(true);
});

test('a faint patch counts wherever it lies, and a fainter one only if it is wide', () => {
  const plain = () => grey(100);
  const patch = (from, side, level) => (x, y) =>
    grey(Math.min(x, y) >= from && Math.max(x, y) < from + side ? level : 100);
  for (let from = 0; from <= 56; from++) expect(differs(64, plain, patch(from, 8, 108))).toBe(true);
  expect([differs(64, plain, patch(9, 8, 104)), differs(64, plain, patch(9, 32, 104))]).toEqual([false, true]);
  expect(differs(64, plain, () => grey(102))).toBe(false);
});

test('fine detail that changes everywhere is no noise', () => {
  const stripes = (shift) => (x) => grey((x + shift) % 8 < 4 ? 80 : 160);
  expect(differs(64, stripes(0), stripes(4))).toBe(true);
});
