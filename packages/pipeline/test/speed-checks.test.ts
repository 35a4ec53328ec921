import { expect, test } from 'vitest';
import { cosines, expectAgreement, lossAndGradient, nextTokens } from '../../../bench/speed/accuracy.mjs';
import { faultsOf } from '../../../bench/speed/report.mjs';

/** Vectors of length 3, at these cosines to the first axis. */
const turned = (...all: number[]) => all.map((cosine) => [3 * cosine, 3 * Math.sqrt(1 - cosine ** 2)]);

test('vectors must hold both the least and the median cosine', () => {
  const reference = turned(1, 1, 1);
  expect(cosines(turned(0.999, 0.981, 0.996), reference)).toMatchObject({
    summary: 'cosine: least 0.9810, median 0.9960',
    holds: true,
  });
  expect(cosines(turned(1, 0.979, 1), reference).holds).toBe(false);
  expect(cosines(turned(1, 0.994, 0.994), reference).holds).toBe(false);
  expect(cosines(turned(1, Number.NaN, 1), reference).holds).toBe(false);
});

test('a decoder must hold both its choices and its perplexity', () => {
  const reference = { choices: [...new Array(20).keys()], loss: Math.log(30) };
  const wrongIn = (count: number) => reference.choices.map((token) => (token < count ? 99 : token));
  expect(nextTokens({ choices: wrongIn(1), loss: Math.log(30.5) }, reference)).toMatchObject({
    summary: 'same next token 95.0%, perplexity 30.50',
    holds: true,
  });
  expect(nextTokens({ ...reference, choices: wrongIn(3) }, reference).holds).toBe(false);
  expect(nextTokens({ ...reference, loss: Math.log(31) }, reference).holds).toBe(false);
});

test('a training step must hold both its loss and its gradient norm', () => {
  const holds = (loss: number, norm: number) => lossAndGradient([loss, norm], [2, 5]).holds;
  expect([holds(2.03, 5.4), holds(2.05, 5), holds(2, 4.4)]).toEqual([true, false, false]);
});

test('in float32, every value must agree within 1e-4', () => {
  expect(() => expectAgreement('row', [1, 100], [1, 100.009])).not.toThrow();
  for (const twin of [[1, 100.02], [1, Number.NaN], [1], [1, 100, 3]]) {
    expect(() => expectAgreement('row', [1, 100], twin)).toThrow('row: from the same weights');
  }
});

test('a side under its floor is a fault, unless its accuracy is only shown', () => {
  const accuracy = cosines(turned(0.9), turned(1));
  const sides = [
    { description: 'ours', hasFloor: true, accuracy },
    { description: 'the peer', hasFloor: false, accuracy },
  ];
  expect(faultsOf({ name: 'row', sides })).toEqual([expect.stringMatching(/^row: ours must give .* least 0\.9000/)]);
});
