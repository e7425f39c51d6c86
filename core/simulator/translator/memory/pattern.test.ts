import { expect, test } from 'vitest';
import { commonPattern } from './pattern';

const off = undefined;
const row = (start: number) => [0, 4, 8, 12, 16, 20, 24, 28].map((offset) => start + offset);

test('rows that start anywhere have one pattern', () => {
  expect(commonPattern([row(64), row(1000)])).toEqual({ offsets: row(0), spread: 28, step: 4 });
});

test('offsets count from the lowest lane, whichever it is', () => {
  expect(commonPattern([row(64).toReversed()])).toEqual({ offsets: row(0).toReversed(), spread: 28, step: undefined });
});

test('inactive lanes are given the places that the others suggest', () => {
  expect(commonPattern([[off, 104, off, 112, off, off, off, off]])?.offsets).toEqual(row(0));
});

test('one odd sample in five is put up with, and two are not', () => {
  const clamped = [0, 0, 4, 8, 12, 16, 20, 24];
  expect(commonPattern([clamped, row(0), row(32), row(64), row(96)])?.offsets).toEqual(row(0));
  expect(commonPattern([clamped, clamped, row(32), row(64), row(96)])).toBeUndefined();
});
