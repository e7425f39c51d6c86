import { expect, test } from 'vitest';
import { Axis } from './scrolling';

test('only what is in sight is rendered, and every one of a billion rows can be reached', () => {
  const axis = new Axis(1e9, 20, 210);
  expect(axis.spanFrom(0)).toEqual({ first: 0, count: 11 });
  expect(axis.spanFrom(axis.firstAt(axis.travel, 0))).toEqual({ first: 1e9 - 10, count: 10 });
  const first = axis.revealing(123_456_789, 0);
  expect(axis.firstAt(Math.round(axis.positionOf(first)), first)).toBe(123_456_780);
});
