import { expect, test } from 'vitest';
import { instructionAtLine, peaksOf, rangeAround, zoomed } from './plot-geometry';

test('a peak of one instruction survives in a plot of 100,000', () => {
  const values = Array.from({ length: 100_000 }, (_, index) => (index === 51_234 ? 9 : 1));
  expect(peaksOf(values, { first: 0, count: 100_000 }, 4)).toEqual([1, 1, 9, 1]);
});

test('a zoom keeps its pivot in place', () => {
  expect(zoomed({ first: 0, count: 1000 }, 2, 800, 1000)).toEqual({ first: 400, count: 500 });
});

test('a line without code stands for the next with some', () => {
  expect([2, 3, 9].map((line) => instructionAtLine([2, 5, 5, 6], line))).toEqual([0, 1, 3]);
});

test('an instruction lies in one live range or in none', () => {
  expect([1, 4, 6].map((index) => rangeAround([0, 2, 5, 8], index))).toEqual([[0, 2], undefined, [5, 8]]);
});
